package export

import (
	"bufio"

	"github.com/segmentio/encoding/json"

	"nell/kb"
)

func writeJSONLines(out *bufio.Writer, source Source) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return each(out, source.Beliefs, func(b *kb.Belief) error {
		aliases, err := source.aliasesOf(b.Subject.Name)
		if err != nil {
			return err
		}
		return encoder.Encode(&struct {
			ID        string `json:"id"`
			SubjectID string `json:"subject_id"`
			ObjectID  string `json:"object_id"`
			kb.Belief
			Aliases []kb.Alias `json:"subject_aliases,omitempty"`
		}{beliefID(&b.Fact), entityID(b.Subject), objectID(b), *b, aliases})
	})
}
