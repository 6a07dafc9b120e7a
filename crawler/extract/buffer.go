package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"nell/text"
)

// oneLine makes all white space single spaces.
func oneLine(s string) string {
	var t textBuffer
	t.write(strings.ToValidUTF8(s, "\uFFFD")) // a file's name may be in any encoding
	return string(t.bytes)
}

// textBuffer gathers text, with white space made single and unseen characters dropped.
type textBuffer struct {
	bytes []byte
	// gap is the space or line break that is due before the next character.
	gap byte
}

func (t *textBuffer) space() {
	if t.gap == 0 {
		t.gap = ' '
	}
}

func (t *textBuffer) write(s string) {
	s = text.Uncoloured(s)
	for i := 0; i < len(s); {
		end := i
		for end < len(s) && (s[end] > ' ' && s[end] < 0x7F || s[end] == ' ' && end > i && end+1 < len(s) && s[end+1] > ' ' && s[end+1] < 0x7F) {
			end++
		}
		if end == i {
			r, size := utf8.DecodeRuneInString(s[i:])
			if end = i + size; unicode.IsSpace(r) || unicode.IsControl(r) {
				t.space()
				i = end
				continue
			} else if text.IsUnseen(r) || unicode.Is(unicode.Join_Control, r) {
				i = end
				continue
			}
		}
		if t.gap != 0 && len(t.bytes) > 0 {
			t.bytes = append(t.bytes, t.gap)
		}
		t.bytes, t.gap = append(t.bytes, s[i:end]...), 0
		i = end
	}
}
