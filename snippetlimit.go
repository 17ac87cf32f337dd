package robots

import (
	"encoding/json"
	"strconv"

	"github.com/robots/robots/internal/ascii"
)

// A Limit is how many characters a text snippet may have, or how many seconds a
// video preview may last. The zero value is no limit, which is not the same as a
// limit of 0.
type Limit struct {
	n   int
	set bool
}

// LimitOf returns the limit n, or no limit if n is negative.
func LimitOf(n int) Limit { return Limit{max(n, 0), n >= 0} }

// Get returns the limit and whether there is one.
func (l Limit) Get() (int, bool) { return l.n, l.set }

// String returns the limit as a page would write it, which is -1 for no limit.
func (l Limit) String() string {
	if !l.set {
		return "-1"
	}
	return strconv.Itoa(l.n)
}

// MarshalJSON writes the limit as a number, which is -1 for no limit.
func (l Limit) MarshalJSON() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalJSON reads what [Limit.MarshalJSON] writes.
func (l *Limit) UnmarshalJSON(data []byte) error {
	n := -1
	if err := json.Unmarshal(data, &n); err != nil {
		return err
	}
	*l = LimitOf(n)
	return nil
}

// MarshalBinary writes the same as [Limit.MarshalJSON]. Package gob uses it.
func (l Limit) MarshalBinary() ([]byte, error) { return l.MarshalJSON() }

// UnmarshalBinary reads what [Limit.MarshalBinary] writes.
func (l *Limit) UnmarshalBinary(data []byte) error { return l.UnmarshalJSON(data) }

// lowerTo sets l to the value of a directive if that is stricter. It reports
// whether the value is valid.
func (l *Limit) lowerTo(value string) bool {
	if !ascii.IsNumber(value) {
		return value == "-1"
	}
	n, err := strconv.Atoi(value)
	if err != nil {
		return false
	}
	if !l.set || n < l.n {
		*l = LimitOf(n)
	}
	return true
}

// directiveValue returns the limit as text, or "" if there is no limit.
func (l Limit) directiveValue() string {
	if !l.set {
		return ""
	}
	return l.String()
}
