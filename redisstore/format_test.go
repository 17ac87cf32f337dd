package redisstore

import (
	"bytes"
	"compress/zlib"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/robots/robots/internal/storetest"
)

// The golden file must never change: users' servers hold entries like it.
func TestVersion1(t *testing.T) {
	golden, err := os.ReadFile("testdata/entry-v1.bin")
	require.NoError(t, err)
	assert.Equal(t, storetest.Entry(), decode(golden))
}

func TestDamageIsAMiss(t *testing.T) {
	whole := encode(storetest.Entry())
	for i := range whole {
		assert.Nil(t, decode(whole[:i]), i)
		flipped := slices.Clone(whole)
		flipped[i] ^= 0x10
		if e := decode(flipped); e != nil { // a bit of padding
			assert.Equal(t, storetest.Entry(), e, i)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte{0, 2, 2, 2, 2, 'x', 2, 2})
	f.Fuzz(func(t *testing.T, plain []byte) {
		data := bytes.NewBuffer([]byte{version})
		z, _ := zlib.NewWriterLevel(data, zlib.NoCompression)
		_, _ = z.Write(plain)
		z.Close()
		for _, e := range [][]byte{plain, data.Bytes()} {
			if e := decode(e); e != nil {
				require.Equal(t, e, decode(encode(e)))
			}
		}
	})
}
