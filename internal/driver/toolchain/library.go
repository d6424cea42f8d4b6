package toolchain

import (
	"fmt"
	"io"
	"os"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/driver/build"
	"swsim/internal/ir"
)

// load reads the operands.
func (in *invocation) load(stdin io.Reader, diags *diag.List) (inputs []build.Input, err error) {
	for _, op := range in.operands {
		isArchive := strings.HasSuffix(op.name, ".a")
		if (op.isLibrary || isArchive) && (in.stage == object || in.stage == assembly || in.stage == syntaxOnly || in.stage == preprocessed) {
			continue
		}
		path := op.name
		if op.isLibrary {
			path = in.FindLibrary(op.name, diags)
		}
		if path == "" {
			continue
		}
		loaded, err := in.read(path, op, stdin, diags)
		if err != nil {
			return nil, err
		}
		for _, input := range loaded {
			if input.Saved != nil && input.Saved.Program != nil {
				return nil, fmt.Errorf("%s is a whole program, and cannot be linked again", path)
			}
			inputs = append(inputs, in.adjust(input, op))
		}
	}
	return inputs, nil
}

func (in *invocation) read(path string, op operand, stdin io.Reader, diags *diag.List) ([]build.Input, error) {
	kind := op.kind
	if in.stage == preprocessed && kind == build.Other && build.KindOf(path) == build.Header {
		kind = build.C
	}
	var input build.Input
	var err error
	switch {
	case path == "-":
		input, err = in.readStandardInput(stdin, kind)
	case path == os.DevNull && kind != build.Other:
		input, err = in.readStandardInput(strings.NewReader(""), kind)
	case kind != build.Other:
		input, err = build.ReadAs(path, kind)
	default:
		return build.ReadOperand(path, &in.Options, diags)
	}
	return []build.Input{input}, err
}

// adjust applies the flags that concern an input.
func (in *invocation) adjust(input build.Input, op operand) build.Input {
	input.Side = in.side
	input.SideIsGiven = in.saysHost || in.side == ir.CPE
	if in.buildsNatively && input.Kind.IsSource() {
		input.BuildNatively()
	}
	if op.wholeArchive {
		input.IsMember = false
	}
	if op.wholeArchive && input.Native != nil && len(input.Native.Objects) > 0 {
		input.Native.IsLibrary = false
		input.Native.IsIntact = false
	}
	return input
}
