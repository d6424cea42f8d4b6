package main

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"swsim/cpe"
	"swsim/decoder"
	"swsim/internal/diag"
	"swsim/internal/diag/crash"
	"swsim/internal/diag/page"
	"swsim/internal/diag/report"
	"swsim/internal/diag/source"
	"swsim/internal/driver/build"
)

func init() {
	register(command{
		name: "decode", operands: "[FILE]...", summary: "explain a crash dump or job log from a Sunway machine",
		help: "Says who faulted and where, what is likely behind it, and what to try. The text may be a\n" +
			"whole job log or a part of a dump. With no FILE, or with -, it is read from standard input.",
		examples: []string{
			"swsim decode job.log",
			"swsim decode vn000008_cg0_cpe_spot.txt --exe a.out",
			"swsim decode job.log --symbols nm.txt --format json",
			"swsim decode dump.txt --source master.c slave.c",
		},
		setup: func(flags *pflag.FlagSet) action {
			d := new(decodeFlags)
			flags.StringVar(&d.exe, "exe", "", "name functions and lines from the executable `ELF` that ran")
			flags.StringVar(&d.listing, "symbols", "", "name functions from `FILE`, a saved nm, readelf or objdump listing")
			flags.StringArrayVar(&d.sources, "source", nil, "for a dump from swsim run: name lines from `FILE`..., built with the flags below")
			d.output = addOutputFlags(flags)
			d.build.AddFlags(flags)
			return d.decode
		},
	})
}

type decodeFlags struct {
	exe, listing string
	sources      []string
	build        build.Options
	output       *outputFlags
}

func (f *decodeFlags) decode(e *env, paths []string) (int, error) {
	if err := checkOutputs(paths, f.output.path); err != nil {
		return 0, err
	}
	symbols, err := f.symbols()
	if err != nil {
		return 0, err
	}
	var texts crash.Texts
	if len(f.sources) > 0 {
		if symbols != nil {
			return 0, errors.New("--source is for swsim's own dumps, and cannot go with --exe or --symbols")
		}
		paths = f.takeSources(paths)
		if texts, err = f.layOutSources(e); err != nil {
			return 0, err
		}
		symbols = texts
	}
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	d := decoder.New(symbols)
	for _, path := range paths {
		if err := readCrashOutput(e, d, path); err != nil {
			return 0, err
		}
	}
	r := d.Report()
	if texts != nil && len(r.Events) > 0 {
		if err := texts.Match(r); err != nil {
			return 0, err
		}
	}
	if err := f.write(e, r); err != nil {
		return 0, err
	}
	if len(r.Events) == 0 {
		return 0, nothingDecoded(paths)
	}
	return report.StatusOK, nil
}

// takeSources moves the further files of "--source a.c b.c" out of operands.
func (f *decodeFlags) takeSources(operands []string) (logs []string) {
	for _, path := range operands {
		if build.KindOf(path) == build.Other {
			logs = append(logs, path)
		} else {
			f.sources = append(f.sources, path)
		}
	}
	return logs
}

// layOutSources builds the sources for each chip that the dump may come from.
func (f *decodeFlags) layOutSources(e *env) (texts crash.Texts, err error) {
	chips := []string{f.build.FixedChip()}
	if chips[0] == "" {
		chips = []string{cpe.SW26010Pro.Name, cpe.SW26010.Name}
	}
	var diags diag.List
	for _, chip := range chips {
		opts := f.build
		opts.Faithful, diags = true, diag.List{}
		var built *build.Result
		if err = opts.SetChip(chip); err == nil {
			built, err = build.Build(f.sources, &opts, &diags)
		}
		if built != nil {
			texts = append(texts, crash.NewText(built.Program, opts.Chip()))
		}
	}
	if texts != nil {
		return texts, nil
	}
	writeErr := report.New(&diags, nil).Write(e.stderr, report.Text, e.stderr.wantsColor())
	return nil, cmp.Or(err, writeErr, errors.New("the sources do not build; give all the files and flags that ran"))
}

// symbols returns nil if no flag gives any.
func (f *decodeFlags) symbols() (decoder.Symbols, error) {
	if f.exe != "" && f.listing != "" {
		return nil, errors.New("give either --exe or --symbols, not both")
	}
	path := f.exe + f.listing
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var symbols decoder.Symbols
	if f.exe != "" {
		symbols, err = decoder.ReadELF(file)
	} else {
		symbols, err = decoder.ReadListing(file)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return symbols, nil
}

func readCrashOutput(e *env, d *decoder.Decoder, path string) error {
	if path == "-" {
		if isTerminal(e.stdin) {
			fmt.Fprintln(e.stderr, "Paste the crash output, then press Ctrl-D (on Windows, Ctrl-Z and Enter).")
		}
		return d.Read("stdin", e.stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := elf.NewFile(file); err == nil {
		return fmt.Errorf("%s is an ELF file, not text; give the executable with --exe", path)
	}
	return d.Read(report.Printable(path), file)
}

func nothingDecoded(paths []string) error {
	where := strings.Join(paths, ", ")
	if where == "-" {
		where = "the input"
	}
	return fmt.Errorf("no Sunway crash output found in %s; give the job's whole output as plain text, and any *_cpe_spot.txt files", where)
}

func (f *decodeFlags) write(e *env, r *decoder.Report) error {
	switch f.output.format {
	case report.JSON:
		return f.output.write(e.stdout, func(w io.Writer, _ bool) error { return r.WriteJSON(w) })
	case report.HTML:
		p := &page.Page{Title: "swsim decode"}
		p.AddCrashes(r, f.namedSource)
		return f.output.writePage(e.stdout, p)
	case report.SARIF:
		return f.output.writeReport(e.stdout, report.New(eventFindings(r), nil))
	}
	return f.output.write(e.stdout, func(w io.Writer, _ bool) error { return r.WriteText(w) })
}

// namedSource returns a file of --source, or nil. A log cannot put any other file on the page.
func (f *decodeFlags) namedSource(name string) *source.File {
	if !slices.Contains(f.sources, name) {
		return nil
	}
	file, _ := source.Read(name) // it has just been built
	return file
}

// eventFindings makes each event a finding at its line of the log.
func eventFindings(r *decoder.Report) *diag.List {
	findings := new(diag.List)
	for _, event := range r.Events {
		severity := diag.Error
		if event.Role == decoder.Bystander {
			severity = diag.Note
		}
		findings.Reportf(severity, diag.Code(event.Kind), source.NewFile(event.Input, nil).Pos(event.Line, 1), "%s", event.Explanation())
	}
	return findings
}
