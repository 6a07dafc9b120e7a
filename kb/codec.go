package kb

import (
	"encoding/binary"
	"fmt"
	"math"
)

// A binary value is a sequence of unsigned varints, and of strings with a varint
// length in front.

type encoder []byte

func (e *encoder) uint64(n uint64) { *e = binary.AppendUvarint(*e, n) }

func (e *encoder) int(n int) { e.uint64(uint64(n)) }

func (e *encoder) flag(set bool) {
	if set {
		e.int(1)
	} else {
		e.int(0)
	}
}

func (e *encoder) string(s string) {
	e.int(len(s))
	*e = append(*e, s...)
}

// percent rounds a number from 0 to 1 to hundredths.
func percent(x float64) int {
	if math.IsNaN(x) {
		return 0
	}
	return int(math.Round(100 * min(max(x, 0), 1)))
}

// decoder reads what encoder wrote. After a fault it returns zero values.
type decoder struct {
	rest   []byte
	failed bool
	// known, if set, makes it skim: it passes over what is quoted or explained, and
	// takes the strings that recur from here.
	known map[string]string
}

func (d *decoder) uint64() uint64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.rest, d.failed = nil, true
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) int() int { return int(d.uint64()) }

func (d *decoder) flag() bool { return d.uint64() != 0 }

func (d *decoder) fraction() float64 { return float64(d.uint64()) / 100 }

// count reads a length, which cannot exceed the bytes that are left.
func (d *decoder) count() int {
	n := d.uint64()
	if n > uint64(len(d.rest)) {
		d.rest, d.failed = nil, true
		return 0
	}
	return int(n)
}

func (d *decoder) bytes() []byte {
	n := d.count()
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) string() string {
	data := d.bytes()
	s, known := d.known[string(data)]
	if !known {
		if s = string(data); d.known != nil {
			d.known[s] = s
		}
	}
	return s
}

// prose is a string that skimming leaves out.
func (d *decoder) prose() string {
	if data := d.bytes(); d.known == nil {
		return string(data)
	}
	return ""
}

func (d *decoder) fact() Fact {
	f, err := decodeFact(d.bytes())
	d.failed = d.failed || err != nil
	return f
}

func (d *decoder) err() error {
	if d.failed {
		return fmt.Errorf("%w: unreadable record", ErrDamaged)
	}
	return nil
}
