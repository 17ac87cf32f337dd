package robots

import (
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// maxListed is how many valid directives a tagsBuilder lists as they are, and also
// how many unknown or invalid ones. No real page comes near it.
const maxListed = 1000

// A tagsBuilder collects directives. It drops repeats, and keeps the list short
// without losing any restriction.
type tagsBuilder struct {
	list    []Directive
	seen    map[Directive]bool
	ignored int // how many of list are not Valid

	// strictest is used after maxListed valid directives. It maps a directive
	// without its value to the index in list that holds the strictest value.
	strictest map[Directive]int
}

func (b *tagsBuilder) add(d Directive) {
	switch {
	case b.seen[d]:
	case d.Status != Valid:
		if b.ignored < maxListed {
			b.ignored++
			b.append(d)
		}
	case len(b.list)-b.ignored < maxListed:
		b.append(d)
	default:
		b.keepStrictest(d)
	}
}

func (b *tagsBuilder) append(d Directive) {
	if b.seen == nil {
		b.seen = make(map[Directive]bool)
	}
	// The copies let the text that the directive came from be freed.
	d.Name = strings.Clone(d.Name)
	d.Value = strings.Clone(d.Value)
	b.seen[d] = true
	b.list = append(b.list, d)
}

// keepStrictest adds d, or lets it replace a less strict value of the same directive.
func (b *tagsBuilder) keepStrictest(d Directive) {
	spec := lookupDirective(d.Name)
	if spec == nil || spec.format == nil {
		// Such a directive has only a few values, apart from their letter case.
		d.Value = ascii.ToLower(d.Value)
		if !b.seen[d] {
			b.append(d)
		}
		return
	}

	key := Directive{Name: spec.name, Agent: d.Agent, Source: d.Source}
	if i, ok := b.strictest[key]; ok {
		if spec.isStricter(d.Value, b.list[i].Value) {
			b.list[i].Value = strings.Clone(d.Value)
		}
		return
	}
	if b.strictest == nil {
		b.strictest = make(map[Directive]int)
	}
	b.strictest[key] = len(b.list)
	b.append(d)
}

func (b *tagsBuilder) tags() Tags { return Tags{list: b.list} }
