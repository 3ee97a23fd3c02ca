package textfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

func TestAFileIsDecodedAndSavedAsItWas(t *testing.T) {
	for saved, want := range map[string]string{
		"é\n":                    "é\n",
		"é\r\n":                  "é\r\n",
		"é\r":                    "é\n",
		"\xef\xbb\xbfé\n":        "é\n",
		"\xff\xfe\xe9\x00\n\x00": "é\n",
		"\xfe\xff\x00\xe9\x00\n": "é\n",
	} {
		f, err := textfile.Decode(strings.NewReader(saved)).File("a")
		require.NoError(t, err)
		assert.Equal(t, want, f.Text)
		assert.Equal(t, "é\n", f.Unix())
		assert.Equal(t, saved, f.Mark+string(f.Encode(f.Text)))
	}
}

func TestALargeFileIsRefused(t *testing.T) {
	_, err := textfile.Decode(strings.NewReader(strings.Repeat("x", textfile.MaxSize+1))).File("a")
	assert.ErrorIs(t, err, textfile.ErrTooLarge)
}
