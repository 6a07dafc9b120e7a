package export

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"

	"nell/kb"
)

// hashID is a letter and 96 bits of SHA-256 over the fields, each after its
// length. It is a valid name in XML, RDF and Neo4j, and stays text in a spreadsheet.
func hashID(letter byte, fields ...string) string {
	data := make([]byte, 0, 256)
	for _, field := range fields {
		data = append(binary.AppendUvarint(data, uint64(len(field))), field...)
	}
	sum := sha256.Sum256(data)
	return string(hex.AppendEncode(append(data[:0], letter), sum[:12]))
}

func beliefID(f *kb.Fact) string {
	return hashID('b', f.Subject.Name, f.Subject.Sense, f.Predicate, string(f.Object.Kind), f.Object.Name, f.Object.Sense)
}

func entityID(e kb.Entity) string { return hashID('e', e.Name, e.Sense) }

// objectID names the node that a belief points to. A number, date or text is a
// node of that belief alone.
func objectID(b *kb.Belief) string {
	if entity, ok := objectEntity(b); ok {
		return entityID(entity)
	}
	if b.Object.Kind == kb.KindCategory {
		return hashID('c', b.Object.Name)
	}
	return "v" + beliefID(&b.Fact)[1:]
}

// slug writes a name as an ASCII segment of an IRI that is also a local name in
// Turtle. A space becomes an underscore, and no two names share a slug.
func slug(name string) string {
	var s strings.Builder
	s.Grow(len(name))
	for i := range len(name) {
		switch c := name[i]; {
		case c == ' ':
			s.WriteByte('_')
		case isAlphanumeric(c), c == '-' && i > 0, c == '.' && i > 0 && i < len(name)-1:
			s.WriteByte(c)
		default:
			writePercent(&s, c)
		}
	}
	return s.String()
}

// predicateSlug keeps underscores, since a predicate's name has no spaces.
func predicateSlug(name string) string { return slug(strings.ReplaceAll(name, "_", " ")) }

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

func writePercent(s *strings.Builder, c byte) {
	const digits = "0123456789ABCDEF"
	s.Write([]byte{'%', digits[c>>4], digits[c&15]})
}
