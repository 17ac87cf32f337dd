package pattern

import (
	"bytes"
	"encoding/binary"
)

// A tree is a radix tree of heads, packed into one slice with each node before
// its children. With many files in memory a query spends most of its time waiting
// for cache lines, and this way a typical file's whole tree lies in a few
// neighbouring ones. A node is laid out as:
//
//	8 bytes        the best rule that needs only this head, or a prefix of it
//	4              the nearest list of wildcards, here or above; 0 for none
//	2, 1           the length of the label, and the number of children
//	label          what the head adds to the parent's, after the byte that leads here
//	1 per child    the byte that leads to it
//	4 per child    its offset
type tree []byte

const nodeHeader = 8 + 4 + 2 + 1

// A node is what a tree knows about the paths that start with one head.
type node struct {
	best Match
	list uint32
}

// add appends a node, and returns where the offsets of its children go.
func (t *tree) add(n node, label, leads []byte) (links int) {
	b := binary.LittleEndian.AppendUint64(*t, uint64(n.best))
	b = binary.LittleEndian.AppendUint32(b, n.list)
	b = binary.LittleEndian.AppendUint16(b, uint16(len(label)))
	b = append(append(append(b, byte(len(leads))), label...), leads...)
	*t = append(b, make([]byte, 4*len(leads))...)
	return len(b)
}

// link makes the next node to be added the i'th child of an earlier one.
func (t tree) link(links, i int) { binary.LittleEndian.PutUint32(t[links+4*i:], uint32(len(t))) }

// walk returns the node of the longest head that starts path.
func walk[S string | []byte](t tree, path S) (reached node) {
	for b := t; ; {
		header := b[:nodeHeader]
		size, children := int(binary.LittleEndian.Uint16(header[12:])), int(header[14])
		if b = b[nodeHeader:]; size > len(path) || size > 0 && string(b[:size]) != string(path[:size]) {
			return reached
		}
		reached = node{Match(binary.LittleEndian.Uint64(header)), binary.LittleEndian.Uint32(header[8:])}
		if children == 0 || size == len(path) {
			return reached
		}
		i := bytes.IndexByte(b[size:size+children], path[size])
		if i < 0 {
			return reached
		}
		b, path = t[binary.LittleEndian.Uint32(b[size+children+4*i:]):], path[size+1:]
	}
}
