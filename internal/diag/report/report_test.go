package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"swsim/internal/diag"
	"swsim/internal/diag/explain"
	"swsim/internal/diag/source"
)

// raceAt returns a list with one race, at the first "u(" of text.
func raceAt(name, text string) *diag.List {
	before, _, _ := strings.Cut(text, "u(")
	pos := source.NewFile(name, []byte(text)).Pos(1+strings.Count(before, "\n"), len(before)-strings.LastIndex(before, "\n"))
	var diags diag.List
	diags.Add(diag.Finding{Code: diag.Race, Pos: pos, Message: "u races", Variable: "u", CPEs: 0b1011_0111, Fix: "copy it"})
	return &diags
}

func render(t *testing.T, r *Report, format Format) string {
	t.Helper()
	var out strings.Builder
	if err := r.Write(&out, format, false); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestText(t *testing.T) {
	got := render(t, New(raceAt("a.f", "\n\tx='网格'; u(i) = 0 ! \x1b[2J\xb5\r\n"), nil), Text)
	want := `a.f:2:14: error: u races [race]
    2 |         x='网格'; u(i) = 0 ! �[2J�
      |                   ^
  on CPEs 0-2, 4, 5, 7
  fix: copy it

swsim: 1 error
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLongLinesAreCutAroundTheCaret(t *testing.T) {
	padding := strings.Repeat("x", 5000)
	lines := strings.Split(render(t, New(raceAt("a.f", padding+"u(i)"+padding), nil), Text), "\n")
	if len(lines[1]) > 3*excerptReach || strings.Index(lines[1], "u(i)") != strings.Index(lines[2], "^") {
		t.Errorf("%s\n%s", lines[1], lines[2])
	}
}

func TestJSON(t *testing.T) {
	r := New(raceAt("a.f", "u(i) = 0"), nil)
	r.Findings[0].Fingerprint = "f"
	r.Findings[0].Occurrences = []string{"o"}
	r.Regions = []Region{{Pos: r.Findings[0].Pos, Routine: "upwind", Verdict: HasFindings}}
	got := strings.Join(strings.Fields(render(t, r, JSON)), "")
	want := `{"version":1,"findings":[{"code":"race","severity":"error","message":"uraces","file":"a.f","line":1,"column":1,` +
		`"variable":"u","cpes":[0,1,2,4,5,7],"fix":"copyit","fingerprint":"f","occurrences":["o"],"related":[]}],` +
		`"regions":[{"file":"a.f","line":1,"routine":"upwind","verdict":"findings","reason":""}]}`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSARIFPassesItsSchema(t *testing.T) {
	diags := raceAt("my dir/网.f", "x='网格'; u(i) ! \x00\xff")
	diags.Findings[0].Related = []diag.Related{{Pos: diags.Findings[0].Pos, Message: "twin"}, {Pos: diags.Findings[0].Pos, Message: "twin"}, {Message: "nowhere"}}
	diags.Errorf(diag.Link, source.Pos{}, "no main \x9b")
	diags.Errorf(diag.Link, source.NewFile("b.o", nil).Pos(0, 0), "stale")
	for _, list := range []*diag.List{diags, {}} {
		if _, err := sarif.FromString(render(t, New(list, nil), SARIF), sarif.WithStrictValidation()); err != nil {
			t.Error(err)
		}
	}
	text := render(t, New(diags, nil), SARIF)
	for _, part := range []string{`"uri": "my%20dir/%E7%BD%91.f"`, `"startColumn": 9`} {
		if !json.Valid([]byte(text)) || !strings.Contains(text, part) {
			t.Errorf("no %s in\n%s", part, text)
		}
	}
}

func TestBaselineSurvivesMovedLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	if err := os.WriteFile(path, []byte(render(t, New(raceAt("a.f", "u(i) = 0"), nil), JSON)), 0o666); err != nil {
		t.Fatal(err)
	}
	baseline, err := ReadBaseline(path)
	if err != nil {
		t.Fatal(err)
	}
	for text, status := range map[string]int{"\n\n   u(i)=0\r\n": StatusOK, "u(i) = 1": StatusFindings} {
		if got := New(raceAt("src/a.f", text), baseline).Status(); got != status {
			t.Errorf("%q: status %d, want %d", text, got, status)
		}
	}
}

func TestSilencingComments(t *testing.T) {
	for text, silenced := range map[string]bool{
		"u(i) = 0 ! swsim: ignore race":                   true,
		"u(i) = 0; /* swsim:ignore sdlb, race because */": true,
		"C SWSIM: IGNORE RACE\n      u(i) = 0":            true,
		"  // swsim: ignore race\nu(i) = 0":               true,
		"u(i) = 0 ! swsim: ignore sdlb":                   false,
		"c = 1 ! swsim: ignore race\nu(i) = 0":            false,
		"! swsim: ignore race\n\nu(i) = 0":                false,
	} {
		if got := New(raceAt("a.f", text), nil).Silenced == 1; got != silenced {
			t.Errorf("%q: silenced is %v", text, got)
		}
	}
}

func TestFaultsComeBeforeUnusableInput(t *testing.T) {
	for text, status := range map[string]int{"u(i)": StatusFindings, "u(i) ! swsim: ignore race, compile": StatusUnusable} {
		diags := raceAt("a.f", text)
		diags.Errorf(diag.Compile, diags.Findings[0].Pos, "wrong")
		if got := New(diags, nil).Status(); got != status {
			t.Errorf("%q: status %d, want %d", text, got, status)
		}
	}
}

// flood returns a list with count findings of a severity, one on each line, and then a race in a region.
func flood(severity diag.Severity, count int) (diags *diag.List, region source.Pos) {
	var text strings.Builder
	for i := range count + 2 {
		fmt.Fprintf(&text, "a(k) = %d\n", i)
	}
	file := source.NewFile("a.f90", []byte(text.String()))
	diags = new(diag.List)
	for i := range count {
		diags.Reportf(severity, diag.OutOfBounds, file.Pos(i+1, 1), "outside")
	}
	return diags, file.Pos(count+1, 1)
}

func addRace(diags *diag.List, region source.Pos) {
	diags.Add(diag.Finding{Code: diag.Race, Pos: region.File.Pos(int(region.Line)+1, 1), Region: region})
}

func TestKnownFindingsDoNotCrowdOutANewOne(t *testing.T) {
	const known = diag.MaxFindings + 500
	diags, region := flood(diag.Error, known)
	path := filepath.Join(t.TempDir(), "baseline.json")
	if err := os.WriteFile(path, []byte(render(t, NewBaseline(diags), JSON)), 0o666); err != nil {
		t.Fatal(err)
	}
	baseline, err := ReadBaseline(path)
	if err != nil {
		t.Fatal(err)
	}
	addRace(diags, region)
	r := New(diags, baseline)
	if len(r.Findings) != 1 || r.Findings[0].Code != diag.Race || r.Accepted != known || r.Dropped != 0 {
		t.Errorf("%d shown, %d accepted, %d dropped", len(r.Findings), r.Accepted, r.Dropped)
	}
}

func TestTheCapChangesNoStatusAndNoVerdict(t *testing.T) {
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Note} {
		diags, region := flood(severity, diag.MaxFindings)
		addRace(diags, region)
		r := New(diags, nil)
		if len(r.Findings) != diag.MaxFindings || r.Dropped != 1 || r.Status() != StatusFindings || !r.HasFindingsIn(region) {
			t.Errorf("after %ss: %d shown, %d dropped, status %d", severity, len(r.Findings), r.Dropped, r.Status())
		}
	}
}

// GitHub's code scanning asks for more than the schema does.
func TestSARIFMeetsTheRulesOfGitHub(t *testing.T) {
	diags := raceAt("a.f", "u(i) = 0")
	for _, topic := range explain.Topics() {
		diags.Errorf(topic.Code, source.Pos{}, "nowhere")
	}
	diags.Errorf("segv", source.NewFile("job.log", nil).Pos(0, 0), "in a log")
	r := New(diags, nil)
	r.Subject = "main.f90"
	r.Regions = []Region{{Pos: diags.Findings[0].Pos, Verdict: Unchecked, Reason: "it does not compile"}}
	log, err := sarif.FromString(render(t, r, SARIF))
	if err != nil {
		t.Fatal(err)
	}
	run := log.Runs[0]
	for _, rule := range run.Tool.Driver.Rules {
		for _, description := range []*sarif.MultiformatMessageString{rule.ShortDescription, rule.FullDescription} {
			if length := len(*description.Text); length == 0 || length > 1024 {
				t.Errorf("%s has a description of %d bytes", *rule.ID, length)
			}
		}
		if *rule.Help.Text == "" {
			t.Errorf("%s has no help", *rule.ID)
		}
	}
	files := map[string]bool{}
	for _, result := range run.Results {
		place := result.Locations[0].PhysicalLocation
		files[*place.ArtifactLocation.URI] = true
		if *place.Region.StartLine < 1 {
			t.Errorf("%s has no line", *result.RuleID)
		}
	}
	if want := map[string]bool{"a.f": true, "job.log": true, "main.f90": true}; !maps.Equal(files, want) {
		t.Errorf("the results lie in %v", files)
	}
}
