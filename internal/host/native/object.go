package native

import (
	"bytes"
	"compress/flate"
	"debug/elf"
	"encoding/binary"
	"encoding/gob"
	"fmt"
)

// An Object is machine code that is yet to be linked.
type Object struct {
	Name   string
	Code   []byte
	source *source // nil unless swsim has compiled it from C or C++

	undefined []string // see needs
}

// IsELF reports whether data starts as machine code does, for whatever processor.
func IsELF(data []byte) bool { return bytes.HasPrefix(data, []byte(elf.ELFMAG)) }

// A Format is what kind of machine code a file holds.
type Format uint8

const (
	Unusable Format = iota // for another processor, or a whole program
	Relocatable
	SharedLibrary
)

// FormatOf judges an ELF file by its first bytes.
func FormatOf(head []byte) Format {
	var header elf.Header64
	if _, err := binary.Decode(head, binary.LittleEndian, &header); err != nil || elf.Machine(header.Machine) != elf.EM_X86_64 {
		return Unusable
	}
	return map[elf.Type]Format{elf.ET_REL: Relocatable, elf.ET_DYN: SharedLibrary}[elf.Type(header.Type)]
}

// Bytes returns the object as a file. Its source follows the code, where other tools ignore it.
func (o *Object) Bytes() []byte {
	if o.source == nil {
		return o.Code
	}
	return attach(o.Code, o.source, flate.BestSpeed)
}

// ReadObject undoes Bytes, and also takes the objects of other compilers.
func ReadObject(name string, data []byte) (*Object, error) {
	o := &Object{Name: name}
	var err error
	o.Code, o.source, err = detach[source](data)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", name, err)
	}
	return o, nil
}

// code returns the object's code, with or without hooks if there is a choice.
func (o *Object) code(watched bool) ([]byte, error) {
	if o.source == nil || !watched {
		return o.Code, nil
	}
	return o.source.compile(watched)
}

// needs returns the names that the object uses and does not define.
func (o *Object) needs() []string {
	if o.undefined != nil {
		return o.undefined
	}
	file, err := elf.NewFile(bytes.NewReader(o.Code))
	if err != nil {
		return nil // the linker will say what is wrong with it
	}
	symbols, _ := file.Symbols() // likewise
	o.undefined = undefined(symbols)
	return o.undefined
}

func undefined(symbols []elf.Symbol) (names []string) {
	for _, s := range symbols {
		if s.Section == elf.SHN_UNDEF && s.Name != "" {
			names = append(names, s.Name)
		}
	}
	return names
}

// attachmentMagic ends a file that has an attachment, after the length of what precedes that.
const attachmentMagic = "swsim-native 1\n"

func attach(data []byte, attachment any, level int) []byte {
	file := bytes.NewBuffer(bytes.Clone(data))
	packer, _ := flate.NewWriter(file, level)     // the level is valid
	_ = gob.NewEncoder(packer).Encode(attachment) // a buffer takes everything
	_ = packer.Close()
	return append(binary.LittleEndian.AppendUint64(file.Bytes(), uint64(len(data))), attachmentMagic...)
}

// detach returns a nil attachment if the file has none.
func detach[T any](file []byte) (data []byte, attachment *T, err error) {
	rest, hasAttachment := bytes.CutSuffix(file, []byte(attachmentMagic))
	if !hasAttachment || len(rest) < 8 {
		return file, nil, nil
	}
	length := min(binary.LittleEndian.Uint64(rest[len(rest)-8:]), uint64(len(rest)))
	attachment = new(T)
	return rest[:length], attachment, gob.NewDecoder(flate.NewReader(bytes.NewReader(rest[length:]))).Decode(attachment)
}
