package acc

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"swsim/internal/front/directive"
	"swsim/internal/ir"
)

// WritePlan prints how the region is lowered, for a reader.
func (r *Region) WritePlan(w io.Writer) {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer out.Flush()
	fmt.Fprintf(out, "%s: %s in %s, kernel %s\n", r.Pos().FileLine(), directive.Spelled(directive.Written(r.Directive), r.Host.Language), r.Host.Display, r.Kernel.Name)
	section := func(title string, rows []string) {
		if len(rows) > 0 {
			fmt.Fprintf(out, "  %s\n    %s\n", title, strings.Join(rows, "\n    "))
		}
	}
	section("iterations", r.loopRows())
	section("variables", r.variableRows())
	section("LDM", r.bufferRows())
	section("DMA", r.transferRows())
}

func (r *Region) loopRows() (rows []string) {
	if r.OneCPE != "" {
		rows = append(rows, "CPE 0 runs the whole region: "+r.OneCPE)
	} else if len(r.Loops) == 0 {
		rows = append(rows, "every CPE runs the whole region")
	}
	for _, loop := range r.Loops {
		var names, tiles []string
		trips := one
		for i, f := range loop.Nest {
			names, tiles = append(names, indexName(f)), append(tiles, spellSize(loop.Tiles[i]))
			trips = multiply(trips, ir.Trips(f.Lo, f.Hi, f.Step))
		}
		row := fmt.Sprintf("line %d, %s: ", loop.Nest[0].Pos.Line, strings.Join(names, " x "))
		if n, isConst := ir.IntValue(trips); isConst {
			row += fmt.Sprintf("%d iterations, ", n)
		}
		switch tile := strings.Join(tiles, " x "); {
		case loop.Dealing == Tiled:
			row += "all on the CPE that reaches it, in tiles of " + tile
		case loop.Dealing == FirstCPE:
			row += "in order on CPE 0, because " + loop.Objection
		case r.OneCPE != "":
			row += "unordered, in tiles of " + tile
		default:
			row += fmt.Sprintf("dealt cyclically to %d CPEs in tiles of %s", cpes, tile)
		}
		if loop.Barrier && r.IsOpenMP {
			row += ", then a barrier"
		} else if loop.Barrier {
			row += ", then an assumed barrier"
		}
		rows = append(rows, row)
	}
	return rows
}

func indexName(f *ir.For) string {
	if f.Var.Name == "" {
		return "an array statement"
	}
	return f.Var.Name
}

func spellSize(e ir.Expr) string {
	if n, isConst := ir.IntValue(e); isConst {
		return fmt.Sprint(n)
	}
	if convert, ok := e.(*ir.Convert); ok {
		e = convert.X
	}
	if v := ir.VarOf(e); v != nil && v.Name != "" {
		return v.Name
	}
	return "a size known at run time"
}

func (c Class) String() string {
	return [...]string{"shared", "read-only", "private", "firstprivate", "returned", "reduction"}[c]
}

func (r *Region) variableRows() (rows []string) {
	for _, v := range r.Variables {
		x := v.Var
		if x.Role == ir.Temporary || x.Type.Kind == ir.Descriptor {
			continue
		}
		class, reason := v.Class.String(), v.Reason
		if v.Class == Reduced {
			reason = "partial results combine with " + directive.Spelling(v.Operator, r.Host.Language) + " in CPE order"
		}
		if v.Class == ReadOnly && x.Type.Kind == ir.Pointer {
			class, reason = Shared.String(), "what it points to stays in main memory"
		} else if v.Class == Shared && len(x.Dims) > 0 {
			reason = "it stays in main memory"
		}
		for _, d := range r.directives() {
			for _, item := range itemsOf(d, directive.Cache) {
				if item.Var == x {
					reason = "in cache: it stays in main memory"
				}
			}
		}
		if i := slices.IndexFunc(r.Pieces, func(p *Piece) bool { return p.Item.Var == x }); i >= 0 {
			class, reason = string(r.Pieces[i].Clause), "a piece at a time in LDM"
		}
		if i := slices.IndexFunc(r.Dropped, func(d Dropped) bool { return d.Item.Var == x }); i >= 0 {
			reason = fmt.Sprintf("%s is dropped: %s", r.Dropped[i].Clause, r.Dropped[i].Reason)
		}
		rows = append(rows, x.Name+"\t"+class+"\t"+reason)
	}
	return rows
}

// Size returns the bytes of LDM that the piece takes, if that is a constant.
func (piece *Piece) Size() (size int64, isConst bool) {
	size = piece.Elem.Size
	for _, d := range piece.Dims {
		size *= d.Count
	}
	return size, size > 0
}

func (r *Region) bufferRows() (rows []string) {
	total, exact := int64(0), true
	row := func(name string, size int64, isConst bool, shape string) {
		text := "sized at run time"
		if isConst {
			text, total = fmt.Sprint(size, " bytes"), total+size
		}
		rows, exact = append(rows, name+"\t"+text+"\t"+shape), exact && isConst
	}
	for _, piece := range r.Pieces {
		size, isConst := piece.Size()
		row(piece.Item.Var.Name, size, isConst, piece.shape())
	}
	for _, v := range r.Variables {
		if size, isConst := v.Var.ConstSize(); v.Class != Shared && len(v.Var.Dims) > 0 && (v.Clause == directive.Local || r.declaredInside(v.Var)) {
			row(v.Var.Name, size, isConst, v.Reason)
		}
	}
	summary := fmt.Sprintf("total %d of %d bytes", total, r.opts.LDMSize)
	if !exact {
		summary += ", and those sized at run time"
	}
	if total > r.opts.LDMSize {
		summary += ": too many to hold at once"
	}
	return append(rows, summary)
}

func (piece *Piece) shape() string {
	var dims []string
	for _, d := range piece.Dims {
		text := "fixed"
		switch {
		case d.Cut != nil && d.Halo > 0:
			text = fmt.Sprintf("tile of %s + %d", d.Cut.Var.Name, d.Halo)
		case d.Cut != nil:
			text = "tile of " + d.Cut.Var.Name
		case d.Whole:
			text = "whole"
		case d.Limits.Lo != nil || d.Limits.Hi != nil:
			text = "section"
		}
		if d.Count > 0 {
			text = fmt.Sprintf("%d (%s)", d.Count, text)
		}
		dims = append(dims, text)
	}
	return strings.Join(append(dims, fmt.Sprint(piece.Elem.Size, " bytes")), " x ")
}

func (r *Region) transferRows() (rows []string) {
	for _, piece := range r.Pieces {
		span := fmt.Sprintf("the construct at line %d, on each CPE", piece.Site.Position().Line)
		if f, ok := piece.Site.(*ir.For); ok && piece.EachIteration {
			span = "each iteration of " + indexName(f)
		} else if ok {
			span = fmt.Sprintf("each tile of the loop at line %d", f.Pos.Line)
		}
		if piece.Item.Order != nil {
			span += ", through a transposed copy"
		}
		if piece.Fetches {
			rows = append(rows, "get "+piece.Item.Var.Name+"\tbefore "+span)
		}
		if piece.Stores {
			rows = append(rows, "put "+piece.Item.Var.Name+"\tafter "+span)
		}
	}
	return rows
}
