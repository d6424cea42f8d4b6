package fio

import (
	"bytes"
	"iter"
	"slices"
	"strconv"
	"strings"
)

func (s *Statement) readNamelist() {
	t := s.startListInput()
	t.findGroup()
	for {
		for t.isSeparator(t.peek()) {
			t.column++
		}
		if t.atGroupEnd() {
			if rest := t.rest(); rest[0] != '/' && !bytes.EqualFold(rest[1:min(len("&end"), len(rest))], []byte("end")) {
				fail(badValue, "namelist not terminated with / or &end")
			}
			return
		}
		name := t.objectName()
		if name == "" {
			word, _, _ := bytes.Cut(t.rest(), []byte(" "))
			fail(badValue, "Cannot match namelist object name %s", bytes.ToLower(word))
		}
		t.upTo('=')
		t.afterValue, t.repeats = false, 0
		t.readObject(t.withoutAlias(name))
	}
}

// withoutAlias returns a name in the input with its variable called what the members call it.
func (t *listInput) withoutAlias(name string) string {
	end := strings.IndexAny(name+"%", "%(")
	original := t.Aliases[name[:end]]
	isCalledSo := func(m *Member) bool {
		_, selected := m.match(name[:end])
		return selected
	}
	if original != "" && !slices.ContainsFunc(t.Members, isCalledSo) {
		return original + name[end:]
	}
	return name
}

func isNameByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func (t *listInput) findGroup() {
	for {
		c := t.peek()
		t.column++
		rest, n := t.rest(), len(t.Group)
		if (c == '&' || c == '$') && len(rest) >= n && strings.EqualFold(string(rest[:n]), t.Group) && (len(rest) == n || !isNameByte(rest[n])) {
			t.column += n
			return
		}
	}
}

func (t *listInput) atGroupEnd() bool {
	c := t.peek()
	return c == '/' || c == '&' || c == '$'
}

// objectName returns the "a(2)%b" that comes next, without blanks, if an = follows it.
func (t *listInput) objectName() string {
	name, undecided := leadingName(t.rest())
	if undecided {
		// The = may be in a later record, which is joined to what is left of this one.
		word, _, _ := bytes.Cut(t.rest(), []byte("!"))
		t.column = len(t.text)
		t.peek()
		t.text, t.column = slices.Concat(word, []byte(" "), t.rest()), 0
		name, _ = leadingName(t.text)
	}
	return name
}

// leadingName returns the name before the first = of a record, or reports that the record ends too soon to tell.
func leadingName(text []byte) (_ string, undecided bool) {
	var name []byte
	depth, afterBlank := 0, false
	for _, c := range text {
		switch {
		case len(name) == 0 && (c < 'A' || !isNameByte(c)):
			return "", false
		case c == '!':
			return "", true
		case isSpace(c):
			afterBlank = true
			continue
		case c == '=':
			return strings.ToLower(string(name)), false
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth == 0 && c != '%' && (!isNameByte(c) || afterBlank):
			return "", false
		}
		name, afterBlank = append(name, c), false
	}
	return "", len(name) > 0
}

// readObject gives values to the elements that a name stands for, until the values end.
func (t *listInput) readObject(name string) {
	matched := false
	for _, m := range t.Members {
		qualifiers, selected := m.match(name)
		if !selected {
			continue
		}
		matched = true
		section := m.section(qualifiers, name)
		for offset := range section.offsets {
			if t.repeats == 0 {
				if t.skipSeparator(); t.atGroupEnd() || t.objectName() != "" {
					return
				}
			}
			t.items++
			t.item(Item{m.Type, section.substring(m.Element(offset))})
		}
	}
	if !matched {
		fail(badValue, "Cannot match namelist object name %s", name)
	} else if t.repeats > 0 {
		fail(badValue, "Repeat count too large for namelist object %s", name)
	}
}

// match reports whether a name in the input, such as "a(1:2)%b(3)", selects the
// member, and returns the qualifiers that apply within the member.
func (m *Member) match(name string) (qualifiers []string, selected bool) {
	parts, wanted := strings.Split(m.Name, "%"), strings.Split(name, "%")
	if len(wanted) > len(parts) {
		return nil, false
	}
	for i, want := range wanted {
		wantName, wantSubs := splitPart(want)
		partName, partSubs := splitPart(parts[i])
		switch {
		case wantName != partName:
			return nil, false
		case partSubs == nil:
			qualifiers = append(qualifiers, wantSubs...)
		case wantSubs != nil && !covers(wantSubs, partSubs, name):
			return nil, false
		}
	}
	return qualifiers, true
}

// covers reports whether the subscripts of a section, which is called name, take in those of an element.
func covers(section, element []string, name string) bool {
	const far = 1 << 31
	if len(section) != len(element) {
		return false
	}
	for d, subscript := range section {
		first, count, step := triplet(subscript, Dim{Lower: -far, Extent: 2 * far}, name)
		n, _ := strconv.ParseInt(element[d], 10, 64)
		if (n-first)%step != 0 || (n-first)/step < 0 || (n-first)/step >= count {
			return false
		}
	}
	return true
}

// splitPart splits "a(1,2)(3:4)" into "a" and "1", "2", "3:4".
func splitPart(part string) (name string, qualifiers []string) {
	name, rest, found := strings.Cut(part, "(")
	if found {
		qualifiers = strings.Split(strings.ReplaceAll(strings.TrimSuffix(rest, ")"), ")(", ","), ",")
	}
	return name, qualifiers
}

// A section is the part of a member that a name in the input selects.
type section struct {
	offsets iter.Seq[int64]
	name    string
	chars   string // the qualifier of a substring, or ""
}

func (m *Member) section(qualifiers []string, name string) section {
	s := section{name: name}
	if m.Type == Character && len(qualifiers) == len(m.Dims)+1 {
		s.chars, qualifiers = qualifiers[len(m.Dims)], qualifiers[:len(m.Dims)]
	}
	// In "a(2)%v" the component is taken whole, so only a plain array needs all its subscripts.
	if n := len(qualifiers); n > len(m.Dims) || n > 0 && n < len(m.Dims) && !strings.Contains(m.Name, "%") {
		fail(badValue, "Bad qualifier for namelist variable %s", name)
	}
	dims, base := slices.Clone(m.Dims), int64(0)
	// As in gfortran, "a(2)=7,8" sets a(3) too.
	runsOn := len(qualifiers) == len(dims) && !strings.Contains(name, ":")
	for i, q := range qualifiers {
		if q == "" {
			fail(badValue, "Null index field for namelist variable %s", name)
		} else if runsOn {
			q += ":"
		}
		first, count, step := triplet(q, dims[i], name)
		base += (first - dims[i].Lower) * dims[i].Stride
		dims[i].Extent, dims[i].Stride = count, step*dims[i].Stride
	}
	s.offsets = offsets(base, dims)
	return s
}

func (s section) substring(data []byte) []byte {
	if s.chars == "" {
		return data
	}
	first, count, step := triplet(s.chars, Dim{Lower: 1, Extent: int64(len(data))}, s.name)
	if step != 1 {
		fail(badValue, "Step not allowed in substring qualifier for namelist object %s", s.name)
	}
	return data[first-1 : min(first-1+count, int64(len(data)))]
}

// triplet interprets "3", "2:" or "1:9:2" within a dimension.
func triplet(text string, d Dim, name string) (first, count, step int64) {
	upper := d.Lower + d.Extent - 1
	values := [3]int64{d.Lower, upper, 1}
	parts := strings.SplitN(text, ":", len(values))
	for i, part := range parts {
		if n, err := strconv.ParseInt(part, 10, 32); err == nil {
			values[i] = n
		} else if part != "" {
			fail(badValue, "Bad qualifier for namelist variable %s", name)
		}
	}
	first, last, step := values[0], values[1], values[2]
	if len(parts) == 1 {
		last = first
	}
	if min(first, last) < d.Lower || max(first, last) > upper || step == 0 {
		fail(badValue, "Index out of range for namelist variable %s", name)
	}
	return first, max(0, (last-first+step)/step), step
}
