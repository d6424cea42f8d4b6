package repl

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"

	"swsim/decoder"
	"swsim/internal/diag/crash"
	"swsim/internal/diag/report"
	"swsim/internal/host/atomicfile"
)

func (r *REPL) dump(path string) error {
	var text bytes.Buffer
	if err := r.Session.Dump().Print(&text); err != nil {
		return err
	}
	if path != "" {
		return atomicfile.Write(path, text.Bytes(), 0o666)
	}
	_, err := text.WriteTo(r.Out)
	return err
}

func (r *REPL) decode(path string) error {
	text, err := r.readDump(path)
	if err != nil {
		return err
	}
	explain := func(symbols decoder.Symbols) (*decoder.Report, error) {
		d := decoder.New(symbols)
		err := d.Read(report.Printable(path), bytes.NewReader(text))
		return d.Report(), err
	}
	if path == "" {
		path = "paste"
	}
	// Lines are known only for a dump that swsim made of this program.
	texts := crash.Texts{crash.NewText(r.Session.Program, r.Session.Job.Config.Chip)}
	explained, err := explain(texts)
	if err == nil && texts.Match(explained) != nil {
		explained, err = explain(nil)
	}
	if err != nil {
		return err
	} else if len(explained.Events) == 0 {
		return errors.New("there is no Sunway crash output in that text")
	}
	return explained.WriteText(r.Out)
}

func (r *REPL) readDump(path string) (text []byte, err error) {
	if path != "" {
		return os.ReadFile(path)
	}
	if r.readLine == nil {
		return nil, errors.New("nothing can be pasted here: give a file")
	}
	r.say("Paste the dump, and then a line that says end.")
	for {
		line, err := r.readLine("")
		if errors.Is(err, io.EOF) || strings.TrimSpace(line) == "end" {
			return text, nil
		} else if err != nil {
			return nil, err
		}
		text = append(text, line+"\n"...)
	}
}
