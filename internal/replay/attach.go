package replay

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"swsim/internal/compile/exe"
	"swsim/internal/diag"
	"swsim/internal/diag/source"
	"swsim/internal/host/ospath"
	"swsim/internal/ir"
	"swsim/internal/ir/link"
	"swsim/internal/memory"
)

// The runtime functions that the main program of a replay calls.
const (
	beginCall     = "__replay_begin"     // (call)
	argumentsCall = "__replay_arguments" // (step), which returns them
	resultsCall   = "__replay_results"   // (step, results...)
	endCall       = "__replay_end"
)

// A Recording is the calls to replay. A run does not change it.
type Recording struct {
	Calls []*Call
}

// Open reads the calls in a folder that have some IDs, or all of them.
func Open(dir string, ids []string) (*Recording, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var listed []*Call
	for _, entry := range entries {
		if call, ok := parseFileName(entry.Name()); ok {
			listed = append(listed, call)
		}
	}
	if listed == nil {
		return nil, fmt.Errorf("%s holds no recorded calls: make them with `swsim run --record`", dir)
	}
	slices.SortFunc(listed, func(a, b *Call) int { return cmp.Or(a.Rank-b.Rank, a.Number-b.Number) })
	var known []string
	for _, call := range listed {
		known = append(known, call.ID())
	}
	for _, id := range ids {
		if !slices.Contains(known, strings.TrimPrefix(id, "0:")) {
			return nil, fmt.Errorf("%s has no call %s; it has %s", dir, id, strings.Join(known, ", "))
		}
	}
	r := new(Recording)
	for _, named := range listed {
		if ids != nil && !slices.Contains(ids, named.ID()) && !slices.Contains(ids, "0:"+named.ID()) {
			continue
		}
		path := ospath.Join(dir, named.fileName())
		call, err := readCall(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		r.Calls = append(r.Calls, call)
	}
	slices.SortStableFunc(r.Calls, func(a, b *Call) int { return a.risk() - b.risk() })
	return r, nil
}

// risk orders the calls so that those which may end a replay come last.
func (c *Call) risk() int {
	return slices.Index([]bool{c.HasReturned && !c.HostRanBeside, !c.HasReturned, true}, true)
}

// Machine returns how the recorded job was set up.
func (r *Recording) Machine() Machine { return r.Calls[0].Machine }

// Functions returns the link names of those that the calls run or point to, sorted.
func (r *Recording) Functions() (names []string) {
	for _, call := range r.Calls {
		for _, step := range call.Steps {
			if !step.IsRuntime {
				names = append(names, step.Function)
			}
			for _, arg := range step.Args {
				names = append(names, arg.Function)
			}
		}
		for _, o := range call.Objects {
			for _, fixup := range o.Fixups {
				names = append(names, fixup.Function)
			}
		}
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == "" })
}

// A Program is a recording that has been attached to a build.
type Program struct {
	*Recording
	Layout exe.Native

	funcs   map[string]*ir.Func
	missing []string // functions that only the host had
	heapEnd int64    // the place up to which the replay's own heap may grow
}

// Attach returns the part of a lowered program that the calls can reach, with a main program that
// makes them. undefined is what the linker has lacked. The results are nil if it reports an error.
func (r *Recording) Attach(prog *ir.Program, undefined []link.Undefined, diags *diag.List) (*ir.Program, *Program) {
	p := &Program{Recording: r, funcs: map[string]*ir.Func{}}
	prog = link.Prune(prog, r.Functions()...)
	for _, f := range prog.Funcs {
		p.funcs[f.Name] = f
	}
	live := link.Reach(prog, r.Functions()...)
	p.pin(prog, diags)
	for _, u := range undefined {
		switch {
		case u.Data == nil && !strings.HasPrefix(u.Name, ir.CPEPrefix):
			p.missing = append(p.missing, u.Name)
		case !live.Needs(u):
		case u.Data == nil || p.Layout.Variables[u.Data.Name] == 0:
			diags.Errorf(diag.Link, u.Pos, "%s is defined neither by the files nor by the recording", u.Name).Fix = "add the file that defines it, or record again"
		}
	}
	for _, call := range r.Calls {
		for _, step := range call.Steps {
			p.checkStep(step, diags)
		}
	}
	if diags.HasErrors() {
		return nil, nil
	}
	// A table of functions lets them be called through pointers.
	table := &ir.Global{Name: "__replay_functions", Linkage: ir.Internal, Align: 8}
	for _, name := range r.Functions() {
		if p.funcs[name] != nil {
			table.Relocs = append(table.Relocs, ir.Reloc{Offset: table.Size, Func: name})
			table.Size += 8
		}
	}
	prog.Globals = append(prog.Globals, table)
	prog.Funcs = append(prog.Funcs, p.mainFunction())
	return prog, p
}

func (p *Program) checkStep(step Step, diags *diag.List) {
	needed := []string{step.Function}
	if step.IsRuntime {
		needed = nil
	}
	for _, arg := range step.Args {
		if arg.Function != "" {
			needed = append(needed, arg.Function)
		}
	}
	for _, name := range needed {
		if p.funcs[name] == nil {
			diags.Errorf(diag.Link, source.Pos{}, "the recording needs %s, and none of the files defines it", name).Fix =
				"add the file that does, or choose other calls with --call"
		}
	}
	f := p.funcs[step.Function]
	isSame := func(param *ir.Var, arg Value) bool { return param.Type.Scalar().Value() == arg.scalar() }
	if f != nil && !slices.EqualFunc(f.Params, step.Args, isSame) {
		diags.Errorf(diag.Link, f.Pos, "%s had other arguments when it was recorded", f.Display).Fix = "record again"
	}
}

// pin keeps the recorded static variables where they were, and finds the widest gap for everything else.
func (p *Program) pin(prog *ir.Program, diags *diag.List) {
	globals := map[string]*ir.Global{}
	for _, g := range prog.Globals {
		globals[g.Name] = g
	}
	p.Layout = exe.Native{Variables: map[string]int64{}}
	lowest := int64(memory.SharedSegment + memory.StaticStart)
	taken := []*Object{{Address: memory.SharedSegment + memory.Size}}
	for _, call := range p.Calls {
		for _, o := range call.Objects {
			if !o.IsLocal {
				taken = append(taken, o)
			}
			p.Layout.IsWatched = p.Layout.IsWatched || o.IsOmitted
			g := globals[o.Global]
			if g == nil || !o.IsPinned || g.Space != ir.Default {
				continue
			}
			if change := o.changeIn(g); change != "" {
				diags.Errorf(diag.Link, g.Pos, "%s when it was recorded", change).Fix = "record again"
			}
			g.Size = o.Size
			p.Layout.Variables[g.Name] = o.Address
			lowest = max(lowest, o.Address+o.Size)
		}
	}
	slices.SortFunc(taken, func(a, b *Object) int { return cmp.Compare(a.Address, b.Address) })
	const margin = 64 << 10
	var widest int64
	for _, o := range taken {
		if gap := o.Address - lowest; gap > widest {
			widest = gap
			p.Layout.End = (lowest + margin) &^ (margin - 1)
			p.heapEnd = o.Address - memory.SharedSegment
		}
		lowest = max(lowest, o.Address+o.Size)
	}
}

// changeIn says how g is laid out otherwise than o was, or returns "".
func (o *Object) changeIn(g *ir.Global) string {
	now := membersOf(g)
	for _, old := range o.Members {
		isNamed := func(m Member) bool { return m.Name == old.Name }
		if slices.ContainsFunc(now, isNamed) && !slices.Contains(now, old) {
			return fmt.Sprintf("%s had %d bytes at offset %d of its storage", old.Name, old.Size, old.Offset)
		}
	}
	const padding = 16 // that may end a structure, and not a COMMON block
	if g.Size >= o.Size+padding || slices.ContainsFunc(now, func(m Member) bool { return m.Offset+m.Size > o.Size && !slices.Contains(o.Members, m) }) {
		return fmt.Sprintf("%s had %d bytes", g.Display, o.Size)
	}
	return ""
}

func (p *Program) mainFunction() *ir.Func {
	main := &ir.Func{Name: link.Main, Display: "the recorded host", Language: ir.C, Library: true}
	add := func(call *ir.Call) { main.Body = append(main.Body, call) }
	// What lay on the MPE's own stack goes back into one block there.
	if size := p.stackInUse(); size > 0 {
		main.Body = append(main.Body, &ir.Alloca{Result: main.NewTemp(ir.Ptr), Size: ir.Int64(size), Align: 8})
	}
	for number, call := range p.Calls {
		add(&ir.Call{Func: beginCall, Args: []ir.Expr{ir.Int64(int64(number))}})
		for i, step := range call.Steps {
			receive := &ir.Call{Func: argumentsCall, Args: []ir.Expr{ir.Int64(int64(i))}}
			answer := &ir.Call{Func: resultsCall, Args: []ir.Expr{ir.Int64(int64(i))}}
			run := &ir.Call{Func: step.Function}
			for _, arg := range step.Args {
				v := main.NewTemp(arg.scalar())
				receive.Results = append(receive.Results, v)
				run.Args = append(run.Args, ir.Get(v))
			}
			if f := p.funcs[step.Function]; f != nil {
				for _, result := range f.Results {
					v := main.NewTemp(result.Value())
					run.Results = append(run.Results, v)
					answer.Args = append(answer.Args, ir.Get(v))
				}
			}
			add(receive)
			add(run)
			add(answer)
		}
		add(&ir.Call{Func: endCall})
	}
	return main
}

func (p *Program) stackInUse() (size int64) {
	for _, call := range p.Calls {
		for _, o := range call.Objects {
			if !o.IsLocal {
				size = max(size, memory.SharedSegment+memory.StackTop-o.Address)
			}
		}
	}
	return size
}
