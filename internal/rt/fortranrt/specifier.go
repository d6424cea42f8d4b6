package fortranrt

import (
	"strings"

	"swsim/cpe"
	"swsim/internal/rt/fortranrt/fio"
)

func specifierFunctions() functions {
	setters := map[string]func(*cpe.Core, *statement){
		"_f_spec_unit":     func(c *cpe.Core, s *statement) { s.SetUnit(c.Int(0)) },
		"_f_spec_newunit":  func(_ *cpe.Core, s *statement) { s.NewUnit = true },
		"_f_spec_internal": setInternal,
		"_f_spec_file":     setFile,
		"_f_spec_fmt":      func(c *cpe.Core, s *statement) { s.Editing, s.Format = fio.Formatted, string(text(c, 0)) },
		"_f_spec_list":     func(_ *cpe.Core, s *statement) { s.Editing = fio.ListDirected },
		"_f_spec_nml":      func(c *cpe.Core, s *statement) { s.Editing, s.Group = fio.Namelist, string(text(c, 0)) },
		"_f_nml_member":    addMember,
		"_f_nml_alias":     addAlias,
		"_f_nml_dim":       addDim,
		"_f_spec_catch":    func(c *cpe.Core, s *statement) { s.catches |= c.Int(0) },
		"_f_spec_iomsg":    func(c *cpe.Core, s *statement) { s.message, s.messageLength = c.Ptr(0), length(c, 0) },
		"_f_spec_rec":      func(c *cpe.Core, s *statement) { s.Rec, s.HasRec = c.Int(0), true },
		"_f_spec_pos":      func(c *cpe.Core, s *statement) { s.Pos, s.HasPos = c.Int(0), true },
		"_f_spec_recl":     func(c *cpe.Core, s *statement) { s.Recl, s.HasRecl = c.Int(0), true },
	}
	for _, keyword := range fio.OptionNames() {
		setters["_f_spec_"+keyword] = func(c *cpe.Core, s *statement) { s.SetOption(keyword, string(text(c, 0))) }
	}
	all := functions{}
	for name, set := range setters {
		all[name] = func(c *cpe.Core) { set(c, current(c)) }
	}
	return all
}

// setFile ends the name at a NUL, since programs share their names with C.
func setFile(c *cpe.Core, s *statement) {
	s.File, _, _ = strings.Cut(strings.TrimRight(string(text(c, 0)), " "), "\x00")
}

func setInternal(c *cpe.Core, s *statement) {
	start, size := c.Ptr(0), length(c, 0)
	s.Internal = &fio.InternalFile{Length: size, Records: c.Int(2), Record: func(n int64) []byte {
		if s.Verb() == fio.Write {
			return c.Write(start.Add(n*size), size)
		}
		return c.Read(start.Add(n*size), size)
	}}
}

func addMember(c *cpe.Core, s *statement) {
	start, t, size := c.Ptr(2), fio.Type(c.Int(3)), c.Int(4)
	s.Members = append(s.Members, &fio.Member{Name: strings.ToLower(string(text(c, 0))), Type: t, Element: func(offset int64) []byte {
		return s.memory(c, start.Add(offset), t, size, 1)
	}})
}

func addAlias(c *cpe.Core, s *statement) {
	if s.Aliases == nil {
		s.Aliases = map[string]string{}
	}
	s.Aliases[string(text(c, 0))] = string(text(c, 2))
}

func addDim(c *cpe.Core, s *statement) {
	if n := len(s.Members); n > 0 {
		s.Members[n-1].Dims = append(s.Members[n-1].Dims, fio.Dim{Lower: c.Int(0), Extent: max(c.Int(1), 0), Stride: c.Int(2)})
	}
}
