package repl

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"swsim/cpe"
	"swsim/internal/debug"
	"swsim/internal/debug/expr"
	"swsim/internal/diag/report"
	"swsim/internal/driver/build"
	"swsim/internal/host/atomicfile"
	"swsim/internal/host/lazy"
	"swsim/internal/ir"
)

// cellWidth lets eight cells and their row's label fit the screen.
const cellWidth = 8

// A display is what print is asked for.
type display struct {
	id     int
	text   string
	format byte
	all    bool
}

func parseDisplay(args string) (d display, err error) {
	if strings.HasPrefix(args, "/") {
		letter, rest, _ := strings.Cut(args[1:], " ")
		if len(letter) != 1 || !strings.Contains(expr.Formats, letter) {
			return d, fmt.Errorf("there is no format /%s: they are /x, /d, /u, /t and /c", letter)
		}
		d.format, args = letter[0], strings.TrimSpace(rest)
	}
	if d.text, d.all = cutWord(args, "all"); d.text == "" {
		d.text, d.all = args, false
	}
	return d, nil
}

func (r *REPL) print(args string) error {
	d, err := parseDisplay(args)
	if err != nil {
		return err
	}
	return r.show("", d)
}

func (r *REPL) show(prefix string, d display) error {
	f := r.frame()
	if d.all {
		return r.showGrid(prefix, d)
	}
	result, err := f.Evaluate(d.text)
	if err != nil {
		return err
	}
	value := result.Value.Format(f.Language(), d.format)
	if !result.Copied {
		r.say("%s%s = %s", prefix, d.text, value)
		return nil
	}
	original := result.Original.Format(f.Language(), d.format)
	switch isScalar := len(result.Original.Dims)+len(result.Value.Dims) == 0; {
	case isScalar && result.Outside:
		r.say("%s%s = %s in main memory, and is outside the piece in LDM", prefix, d.text, original)
		return nil
	case isScalar:
		r.say("%s%s = %s in LDM, %s in main memory", prefix, d.text, value, original)
		return nil
	case result.Outside:
		r.say("%s%s reaches outside the piece in LDM:", prefix, d.text)
	default:
		r.say("%s%s:", prefix, d.text)
		r.say("  LDM %s = %s", result.Value.Bounds(f.Language()), value)
	}
	r.say("  main memory %s = %s", result.Original.Bounds(f.Language()), original)
	return nil
}

func (r *REPL) whatis(text string) error {
	f := r.frame()
	result, err := f.Evaluate(text)
	if err != nil {
		return err
	}
	if result.Copied {
		result.Value = result.Original
	}
	prefix := text + ": "
	for _, line := range result.Value.TypeText(f.Language()) {
		r.say("%s%s", prefix, line)
		prefix = "  "
	}
	return nil
}

// frameOn returns the frame of a CPE that corresponds to the selected one.
func (r *REPL) frameOn(c *cpe.Core, like *debug.Frame) *debug.Frame {
	for _, f := range r.Session.Stack(c) {
		if f.Func == like.Func && f.Core == c {
			return f
		}
	}
	return r.Session.Top(c)
}

// showGrid shows an expression on every CPE: as a grid if each value is short,
// and else as a list.
func (r *REPL) showGrid(prefix string, d display) error {
	var cells, full [cpe.CPEs]string
	var missing uint64
	var problem error
	selected, fits, rounded := r.frame(), true, false
	for id, c := range r.Session.Focus().Group.Cores[:cpe.CPEs] {
		f := r.frameOn(c, selected)
		result, err := f.Evaluate(d.text)
		if err != nil {
			if cells[id], missing = "-", missing|c.Mask(); problem == nil || c == r.Session.Focus() {
				problem = err
			}
			continue
		}
		full[id] = report.Printable(result.Value.Format(f.Language(), d.format))
		cells[id] = full[id]
		if x, err := strconv.ParseFloat(full[id], 64); err == nil && result.Value.Type.Kind == ir.Real && d.format == 0 {
			for digits := cellWidth; len(cells[id]) > cellWidth && digits > 0; digits-- {
				cells[id], rounded = strconv.FormatFloat(x, 'g', digits, 64), true
			}
		}
		fits = fits && len(cells[id]) <= cellWidth
	}
	if ^missing == 0 {
		return problem
	}
	if rounded && fits {
		r.say("%s%s, rounded:", prefix, d.text)
	} else {
		r.say("%s%s:", prefix, d.text)
	}
	if fits {
		r.printGrid(cells)
	} else {
		r.printGroups(full)
	}
	if missing != 0 {
		r.say("No value on %s. `until all LINE` brings the running CPEs to a line.", cpe.CPEList(missing))
	}
	return nil
}

func (r *REPL) printGrid(cells [cpe.CPEs]string) {
	width := 2
	for _, cell := range cells {
		width = max(width, len(cell))
	}
	r.printf("CPE")
	for column := range cpe.Side {
		r.printf(" %*s", width, fmt.Sprint("+", column))
	}
	for id, cell := range cells {
		if id%cpe.Side == 0 {
			r.printf("\n%3d", id)
		}
		r.printf(" %*s", width, cell)
	}
	r.printf("\n")
}

func (r *REPL) printGroups(values [cpe.CPEs]string) {
	for id, value := range values {
		if value == "" || slices.Index(values[:], value) < id {
			continue
		}
		var cpes uint64
		for other := id; other < cpe.CPEs; other++ {
			if values[other] == value {
				cpes |= 1 << other
			}
		}
		r.say("%s: %s", cpe.CPEList(cpes), value)
	}
}

func (r *REPL) display(args string) error {
	if args == "" {
		r.showDisplays(r.displays)
		return nil
	}
	d, err := parseDisplay(args)
	if d.id = r.displayN + 1; err == nil {
		err = r.show(fmt.Sprint(d.id, ": "), d)
	}
	if err == nil {
		r.displayN, r.displays = d.id, append(r.displays, d)
	}
	return err
}

func (r *REPL) showDisplays(displays []display) {
	for _, d := range displays {
		_ = r.show(fmt.Sprint(d.id, ": "), d) // it is left out where it means nothing
	}
}

func (r *REPL) undisplay(args string) error {
	ids, err := numbers(args)
	for _, id := range ids {
		if !slices.ContainsFunc(r.displays, func(d display) bool { return d.id == id }) {
			return fmt.Errorf("there is no display %d", id)
		}
	}
	if err == nil {
		r.displays = slices.DeleteFunc(r.displays, func(d display) bool { return args == "" || slices.Contains(ids, d.id) })
	}
	return err
}

var assignment = lazy.Regexp(`^(?:var(?:iable)?\s+([^=\s].*?)|(.*?[^=!<>/]))\s*=([^=].*)$`)

func (r *REPL) set(args string) error {
	match := assignment().FindStringSubmatch(args)
	if match == nil {
		return errors.New("the form is `set PLACE = EXPR`, as in `set n = 10`")
	}
	place := strings.TrimSpace(match[1] + match[2])
	to, err := r.frame().Evaluate(place)
	if err != nil {
		return err
	}
	if err := r.frame().Store(to.Value, strings.TrimSpace(match[3])); err != nil {
		return err
	}
	return r.show("", display{text: place})
}

func (r *REPL) save(args string) error {
	path, text, _ := strings.Cut(args, " ")
	if quoted, err := strconv.QuotedPrefix(args); err == nil {
		path, text = quoted[1:len(quoted)-1], args[len(quoted):]
	}
	if text = strings.TrimSpace(text); text == "" {
		return errors.New("the form is `save FILE EXPR`, as in `save u.npy u`")
	}
	if build.KindOf(path) != build.Other {
		return fmt.Errorf("%s would be a source file: end the name in .npy or .txt", path)
	}
	f := r.frame()
	result, err := f.Evaluate(text)
	if err != nil {
		return err
	}
	encode := result.Value.Table
	if strings.EqualFold(filepath.Ext(path), ".npy") {
		encode = result.Value.NPY
	}
	data, err := encode(f.Language())
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", text, err)
	}
	if err := atomicfile.Write(path, data, 0o666); err != nil {
		return err
	}
	where := ""
	if result.Copied && !result.Outside {
		where = ", from the piece in LDM"
	}
	r.say("Saved %s to %s%s.", report.Count(int(result.Value.Count()), "element"), path, where)
	return nil
}
