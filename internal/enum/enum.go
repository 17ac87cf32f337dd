// Package enum writes small enumerations as words, and reads them back.
package enum

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
)

// Words lists the word for each value of an enumeration, indexed by the value.
type Words[T ~uint8] []string

// Text implements MarshalText. A value without a word is an error.
func (w Words[T]) Text(v T) ([]byte, error) {
	if int(v) >= len(w) {
		return nil, fmt.Errorf("robots: %d is not a valid %T", uint8(v), v)
	}
	return []byte(w[v]), nil
}

// SetText implements UnmarshalText. It accepts a value's word or its number.
func (w Words[T]) SetText(v *T, text []byte) error {
	i := slices.Index(w, string(text))
	if n, err := strconv.ParseUint(string(text), 10, 8); err == nil && int(n) < len(w) {
		i = int(n)
	}
	if i < 0 {
		return fmt.Errorf("robots: %.40q is not a valid %T", text, *v)
	}
	*v = T(i)
	return nil
}

// SetJSON implements UnmarshalJSON. It accepts a word or a number, because users
// have stored both. As usual in JSON, null changes nothing.
func (w Words[T]) SetJSON(v *T, data []byte) error {
	if string(data) == "null" {
		return nil
	}
	var word string
	if json.Unmarshal(data, &word) == nil {
		data = []byte(word)
	}
	return w.SetText(v, data)
}
