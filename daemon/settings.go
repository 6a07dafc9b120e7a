package daemon

import (
	"bytes"
	"fmt"

	"github.com/dustin/go-humanize"

	"nell/internal/service/annotate"
	"nell/workers"
)

// Settings apply to both Learn and Run. Through its tags, each field is a flag,
// a NELL_ variable and a key of the config file. A zero value must be safe,
// because tests and the other commands leave the struct empty.
type Settings struct {
	DiskBudget Bytes `default:"50GB" placeholder:"SIZE" help:"Stop reading when the store, the corpus and its annotations fill this much; 0 for no limit (default ${default})."`
	Memory     Bytes `default:"4GB" placeholder:"SIZE" help:"Learn within about this much memory. A corpus that would need more is learned from a sample, and then read in parts (default ${default})."`
	Trials     uint8 `default:"10" placeholder:"N" help:"Keep up to N self-added categories and N relations on trial; 0 only proposes (default ${default})."`
	EncoderSettings
	CrawlSettings
	workers.PoolSettings
}

// ModelSettings choose the sentence encoder.
type ModelSettings struct {
	Model   annotate.ModelChoice `default:"auto" placeholder:"DIR" help:"The sentence encoder: auto downloads the pretrained one, a directory holds a local copy of it, and none is the compact built-in one (default ${default})."`
	Offline bool                 `help:"Never download the sentence encoder. Crawling is not affected."`
}

// EncoderSettings also bound its work.
type EncoderSettings struct {
	ModelSettings
	WordBudget      uint32 `default:"500000" placeholder:"N" help:"Encode about N words of a large corpus before learning, the most promising first. A corpus of up to 2.4 times N is encoded whole (default ${default})."`
	AnnotationLimit Bytes  `default:"2GB" placeholder:"SIZE" help:"Stop encoding sentences when their stored vectors fill this much (default ${default})."`
}

// Bytes is a size that people write with a unit: 500MB, 2 GiB.
type Bytes uint64

// UnmarshalText reads a size.
func (b *Bytes) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(string(text))
	if err != nil || bytes.ContainsRune(text, ',') { // 1,5 GB would be taken for 15
		return fmt.Errorf("%q is not a size: write it like 500MB or 2.5GB", text)
	}
	*b = Bytes(n)
	return nil
}

// MarshalText writes the exact size.
func (b Bytes) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%d", uint64(b)), nil }

func (b Bytes) String() string { return humanize.Bytes(uint64(b)) }
