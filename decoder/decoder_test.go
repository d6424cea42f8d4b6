package decoder

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
)

func decode(t testing.TB, text string, symbols Symbols) *Report {
	d := New(symbols)
	if err := d.Read("log", strings.NewReader(text)); err != nil {
		t.Fatal(err)
	}
	return d.Report()
}

func textOf(t testing.TB, r *Report) string {
	var text strings.Builder
	if err := r.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// digest gives the hard facts of each event.
func digest(r *Report) string {
	var events []string
	for _, e := range r.Events {
		text := fmt.Sprintf("%s %s %s", e.Role, e.Kind, e.Side)
		add := func(present bool, format string, value any) {
			if present {
				text += " " + fmt.Sprintf(format, value)
			}
		}
		add(e.Count > 1, "x%d", e.Count)
		add(e.Ranks != nil, "ranks%v", e.Ranks)
		add(e.Signal != 0, "sig%d", e.Signal)
		add(e.CPEs != 0, "%v", e.CPEs)
		add(e.Access != "", "%s", e.Access)
		if e.Address != nil {
			text += fmt.Sprintf(" %#x", *e.Address)
		}
		events = append(events, text)
	}
	return strings.Join(events, " | ")
}

func catchsig(rank, node int, pc uint64) string {
	return fmt.Sprintf("CATCHSIG: Myid = %d(CPU %4d,CG 1), si_signo = 11(Segmentation Fault: PC = %#x)\n"+
		"[vn%06[2]d:mpi_rank_%[1]d][MPIDI_CH3_Abort] application called MPI_Abort(MPI_COMM_WORLD, 1000) - process %[1]d: Success (0)\n", rank, node, pc)
}

func ended(node, rank int, how string) string {
	return fmt.Sprintf("[77 ## Mon Jan  4 10:00:00 2021] warning: cpu [%d]: user's mpe task: tid= %d, pid= 99, %s\n", node, rank, how)
}

func proUnit(node int) string {
	return fmt.Sprintf("UNIT_SCORE exception: slave core(s), array=0, core_map=0x20, on cpu vn%06d.\n", node)
}

func proCoreLine(node, offset int) string {
	return fmt.Sprintf("on node vn%06d slave core  5: ACV1, PC=%#x: accessed wrong address.\n", node, 0x4ffff0410000+offset)
}

func failedJob(id int, condition string) string {
	return fmt.Sprintf("Job <%d> has been submitted to queue <q>\na.out: grid.c:31: setup: Assertion `%s' failed.\n"+
		"[%[1]d ## Mon Jan  4 10:00:00 2021] warning: cg [3]: user's mpe task: tid= 0, pid= 9, terminated by sig 6\n"+
		"Job %[1]d has been finished. exit_code is 104\n", id, condition)
}

const (
	proVector = "Exception Vector=0x200000.\n"
	jobStart  = "[77 ## mn001: 5 ## Mon Jan  4 09:00:00 2021]  cnodenum= 1, job-resource-list: 3\n"
	jobEnd    = "[77 ## mn001: 5 ## Mon Jan  4 10:00:01 2021]  job_finished. use-time: 1.0 (secs)\n"
	killed    = "[77 ## Mon Jan  4 10:00:00 2021] receive request of kill job(Crtl`C).\n"
	notice    = "\x1b[33m(NODE=vn000031, CG=2) wrote CPE spots to /w/vn000031_cg2_cpe_spot.txt due to signal 55 (SDLB Transform Exception)\x1b[0m\n"
	treeHead  = "======\n  T0 -> 0.0-3.63\n  T1 -> 0-2\n  T2 -> 3\n------\n -0- ./solver\n   -1- slave__Waiting_For_Task ([256/256] T0 0.63/v1...)\n   -1- main at m.c:9 ([0/4])\n"
)

type sample struct {
	name, text, want string
	says             []string
}

func samples(t testing.TB) []sample {
	sdlb, dma := printed(t, lonelyCrash(SDLB)), printed(t, lonelyCrash(DMADescriptor))
	stuck, idle := lonelyCrash(Snapshot), lonelyCrash(Snapshot)
	for cpe := range NumCPEs {
		stuck.Comm[cpe], idle.Comm[cpe], idle.PCs[cpe] = GetRow, GetColumn, CPEText+0x70
		if cpe < clusterSide {
			idle.Comm[cpe], idle.PCs[cpe] = GetRow, CPEText+0x60
		}
	}
	stuck.Comm[13], idle.Comm[0], idle.PCs[0] = NotBlocked, NotBlocked, CPEText+0x20
	overflow := lonelyCrash(LDMOverflow)
	overflow.Regs = &[NumCPEs]Registers{13: {26: {CPEText + 0x24}, 30: {1<<64 - 96}}}
	without := func(text, pattern string) string {
		return regexp.MustCompile(`(?m)^(`+pattern+`).*\n`).ReplaceAllString(text, "")
	}
	const sdlbDigest = "first-cause sdlb cpe CPE 13 read 0x7000123450"
	return []sample{
		{"sdlb", sdlb, sdlbDigest, []string{"in no known segment", "63 CPEs between", "spin loop", "CPE 13 is the odd one out", "+0x40 from the last",
			"Printing on a CPE is legal", "duplicate symbols", "CPE stack", "    CPE  8  C  B  B  C  B  A* C  B\n"}},
		{"sdlb register alone", "TC_SDLB_ERR_SPOT: 5800215000000101\n", "first-cause sdlb cpe CPE 33 write 0x5000000100", []string{"DMA transfer of CPE 33", "permission", "shared data"}},
		{"sdlb lines alone", without(sdlb, "TC_SDLB_ERR"), sdlbDigest, nil},
		{"sdlb disagrees", strings.Replace(sdlb, "SRC_PE: 13", "SRC_PE: 4", 1), sdlbDigest, []string{"SRC_PE reads 4, but the raw register gives 13"}},
		{"dma", dma, "first-cause dma-descriptor cpe CPE 13 read 0x5000abcde0", []string{"the length is not a multiple of 4", "probably issued at 0x4ff0410160"}},
		{"dma registers alone", "DMACHK_FIELD0: 3fe\nDMACHK_FIELD1: 2340000f\n", "first-cause dma-descriptor cpe", []string{"TRASFER_SIZE 1022 (0x3fe) is not", "STRIDE (the raw register gives only 0x23400 in bits 0-19)"}},
		{"dma disagrees", strings.Replace(dma, "LDM_ADDR: 1240", "LDM_ADDR: 1244", 1), "first-cause dma-descriptor cpe CPE 13 read 0x5000abcde0", []string{"LDM_ADDR reads 1244, but the raw register gives 0x240 in bits 0-11"}},
		{"registers", printed(t, overflow), "first-cause ldm-access cpe CPE 13", []string{"stack pointer is -96", "(ra) is 0x4ff0410144"}},
		{"blocked", printed(t, stuck), "first-cause snapshot cpe", []string{"CPEs 0-12, 14-63 are blocked on register communication (GETR)", "prove no fault", "first at what CPE 13"}},
		{"idle", printed(t, idle), "first-cause snapshot cpe", []string{"idle loop", "No kernel is running"}},
		{"dumps in a row", sdlb + dma + sdlb, "first-cause sdlb cpe x2 CPE 13 read 0x7000123450 | later-fault dma-descriptor cpe CPE 13 read 0x5000abcde0", nil},
		{"notice", notice, "first-cause sdlb cpe sig55", []string{"swsim decode on /w/vn000031_cg2_cpe_spot.txt"}},
		{"notice and dump", notice + sdlb, sdlbDigest, []string{"vn000031"}},
		{"dump after its job", jobStart + notice + ended(31, 2, "exit_code= 1") + ended(32, 4, "exit_code= 1") + jobEnd + sdlb,
			"first-cause sdlb cpe ranks[2] CPE 13 read 0x7000123450 | bystander exit mpe ranks[4]", []string{"job 77"}},
		{"spe", "SPE 2 exception !\nIllegal instruction\nThe exact shot pc is : 4ff0000ffc\nstep 3\nSPE 5 exception !\nUnaligned exception\ncatch exception: slave_bitmap 0x64 will be stopped\n",
			"first-cause illegal-instruction cpe CPEs 2, 5-6", []string{"CPE 5 hit an unaligned", "outside the program", "The report of CPE 6", "status 0"}},
		{"spe mask alone", "catch exception: slave_bitmap 0x-1 will be stopped\n", "first-cause cpe-exception cpe all 64 CPEs", nil},
		{"spe stack", "SPE 1 exception !\nThe exact shot pc is : 4ff0410200\nSlave ldm stack underflow, the stack pointer is now -320. \nPreserved stack is 1024B, You should either:\n",
			"first-cause ldm-overflow cpe CPE 1", []string{"-320", "1024 bytes", "without bsub -b"}},
		{"spe dma", "SPE 9 exception !\nDMA descriptor examination exception\nDMA exception type is 64\n", "first-cause dma-descriptor cpe CPE 9", []string{"type 64"}},
		{"cg", jobStart + "CG  vn000003 exception !\nSDLB transform exception\nERROR, NO SPE EXCEPTION!\n" + killed + killed + jobEnd, "first-cause sdlb cpe", []string{"job 77", "hangs", "killed on request"}},
		{"cg garbage", "CG  vn000003 exception !\nUnknown Exception\x00\x00\x91\x02" + killed, "first-cause cpe-exception cpe", []string{"calls unknown", "killed on request"}},
		{"catchsig", catchsig(0, 8, 0x4ff0460000), "first-cause segv mpe ranks[0] sig11", []string{"not an exception on a CPE"}},
		{"many ranks", ended(1, 9, "terminated by sig 9") + catchsig(4, 2, 0x4ff0460000) + catchsig(1, 1, 0x4ff0460000) + catchsig(2, 1, 0x4ff0470000) + ended(2, 4, "exit_code= 1") + ended(2, 5, "exit_code= 1"),
			"first-cause segv mpe x2 ranks[1 4] sig11 | later-fault segv mpe ranks[2] sig11 | bystander exit mpe ranks[5] | bystander killed mpe ranks[9] sig9", nil},
		{"two jobs", jobStart + ended(3, 0, "terminated by sig 8") + jobEnd + jobStart + ended(3, 0, "terminated by sig 4"),
			"first-cause fp-exception mpe ranks[0] sig8 | first-cause illegal-instruction mpe ranks[0] sig4", []string{"-OPT:IEEE_arith", "-lm_slave"}},
		{"assertion", "a.out: grid.c:31: setup: Assertion `n > 0' failed.\n" + ended(3, 0, "terminated by sig 6"), "first-cause assertion mpe ranks[0] sig6", []string{"grid.c:31"}},
		{"loader", "Erorr: Maybe shouldn't use -a !\n" + ended(3, 0, "terminated by sig 11"), "first-cause loader mpe ranks[0] sig11", []string{"without -a"}},
		{"own abort", "application called MPI_Abort(MPI_COMM_WORLD, 3) - process 6\n", "first-cause abort mpe ranks[6]", []string{"on purpose"}},
		{"pro bystander", "rank 1(node 11)Got one Coll SEND to 0(node 10) failed, type = [0x4ffff0441000]\n[0x4ffff0442000] \n" +
			"  SWCH Error: MYID = 1(vn11, CG0): Segmentation fault! Myid = 1, pid = 5, PC = 0x4ffff0442000: <f()@a.c:1>.\n" +
			"UNIT_SARRAY exception: slave core array, array=0, on cpu vn000010.\nUNIT_SARRAY exception: slave core array, array=0, on cpu vn000012.\n" + ended(10, 0, "exit_code= 1") + ended(12, 2, "exit_code= 1"),
			"first-cause cpe-exception cpe x2 ranks[0 2] | bystander segv mpe ranks[1] sig11", []string{"SEND to rank 0", "    0x4ffff0441000\n"}},
		{"pro cores", "UNIT_SCORE exception: slave core(s), array=2, core_map=0x300, on cpu vn000010.\nException Vector=0x200000.\n" +
			"slave core 5: DMA/RMA, vector=0x100, PC=0x4ffff0410400: accessed local LDM with 1B/2B alignment.\nException Vector=0x20000000000.\n",
			"first-cause ldm-access cpe CPEs 8-9 | later-fault dma-descriptor cpe CPE 5", []string{"private LDM (ACV1)", "ldm_malloc"}},
		{"pro core lines of two nodes, mixed", proUnit(10) + proUnit(11) + proVector + proVector + proCoreLine(11, 0xc10) + proCoreLine(10, 0xa40) + ended(11, 1, "exit_code= 1"),
			"first-cause ldm-access cpe CPE 5 | later-fault ldm-access cpe ranks[1] CPE 5", []string{"0x4ffff0410a40", "0x4ffff0410c10", "stack that outgrew"}},
		{"pro core lines alone", proCoreLine(10, 0xa40) + proCoreLine(11, 0xa40), "first-cause ldm-access cpe x2 CPE 5", []string{"nodes vn000010-vn000011"}},
		{"submitted jobs", failedJob(7, "n > 0") + failedJob(8, "m > 0"),
			"first-cause assertion mpe ranks[0] sig6 | first-cause assertion mpe ranks[0] sig6", []string{"job 7;", "job 8;"}},
		{"tree with a crash", treeHead + "     -2- PMPI_Recv ([3/3] T1 0/v1)\n     -2- free ([0/1])\n       -3- signal handler called ([0/1])\n         -4- malloc ([1/1] T2 3/v1)\n======\n",
			"first-cause signal mpe ranks[3]", []string{"crashed in free", "256 CPEs are idle", "allocator's lock", "bystanders"}},
		{"tree in MPI", strings.Replace(treeHead, "0-2", "0-3", 1) + "     -2- PMPI_Waitall ([4/4] T1 0/v1)\n======\n", "first-cause hang mpe ranks[0 1 2 3]", []string{"all 4 ranks are waiting in PMPI_Waitall", "m.c:9"}},
		{"tree cut off", treeHead + "     -2- PMPI_Recv ([3/3] T1 0/v1)\n", "first-cause hang mpe", []string{"the stacks of 1 of its 260 cores"}},
		{"offload", "Libomptarget error: Host ptr 0x00002a0000001000 does not have a matching target pointer.\nLibomptarget device 0 info: 0x00002b0000000000 0x00002c0000000000 64 0 1 X[0:8] at k.c:2:1\n" +
			"k.c:3:1: Libomptarget fatal error 1: failure of target construct while offloading is mandatory\n", "first-cause offload  0x2a0000001000", []string{"not Sunway", "k.c:3", "shared library"}},
		{"ordinary output", "SPE 3 done\nCPE[3]:\n 1: 20 2: 30 3: 40\nMODE: PE_MODE\nOverflow\nslave core 4 ready\nno exception !\nLibomptarget device 0 info: ok\n" + jobStart + jobEnd, "", nil},
	}
}

func TestSamples(t *testing.T) {
	for _, s := range samples(t) {
		r := decode(t, s.text, nil)
		text := textOf(t, r)
		if got := digest(r); got != s.want {
			t.Errorf("%s:\n got %s\nwant %s\n%s", s.name, got, s.want, text)
		}
		for _, phrase := range s.says {
			if !strings.Contains(text, phrase) {
				t.Errorf("%s: no %q in\n%s", s.name, phrase, text)
			}
		}
	}
}

func TestAFailureOfManyJobsIsExplainedOnce(t *testing.T) {
	var log strings.Builder
	for id := range 2 * MaxEvents {
		log.WriteString(failedJob(id+1, "n > 0"))
	}
	text := textOf(t, decode(t, log.String()+failedJob(9999, "m > 0"), nil))
	for _, once := range []string{"the assertion `n > 0` failed", "in each of 2000 jobs (jobs 1-2000)", "the assertion `m > 0` failed"} {
		if strings.Count(text, once) != 1 {
			t.Errorf("want %q once in\n%s", once, text)
		}
	}
}

func TestPastesAsTheyCome(t *testing.T) {
	replace := func(pattern, with string) func(string) string {
		return func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, with) }
	}
	damages := map[string]func(string) string{
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"colour":           replace("(exception|SDLB|4ff0|CATCH)", "\x1b[01;31m\x1b[K$1\x1b[m"),
		"UTF-16":           replace("(?s)(.)", "$1\x00"),
		"squeezed":         replace(" +", " "),
		"non-breaking":     replace(" ", "\u00a0"),
		"tabs":             replace(" +", "\t"),
		"quoted":           replace("(?m)^", "> > "),
		"double spaced":    replace("\n", "\n\n"),
		"interleaved":      replace("\n", "\n第 7 步: residual 1e-3\n"),
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"BOM":              func(text string) string { return "\ufeff" + text },
		"after a long line": func(text string) string {
			return strings.Repeat(".", readBuffer-9) + " " + text
		},
	}
	explanations := func(text string) (all string) {
		r := decode(t, text, nil)
		for _, e := range r.Events {
			all += e.Explanation()
		}
		return digest(r) + all
	}
	for _, s := range samples(t) {
		want := explanations(s.text)
		for name, damage := range damages {
			if len(s.text) > 1<<16 && name != "quoted" && name != "non-breaking" {
				continue // a register section is slow to damage
			}
			if got := explanations(damage(s.text)); got != want {
				t.Errorf("%s, %s:\n got %s\nwant %s", s.name, name, got, want)
			}
		}
	}
}

func TestWrappedTable(t *testing.T) {
	text := printed(t, lonelyCrash(SDLB))
	wrapped := regexp.MustCompile(`( (?:4|12|20|63):) +`).ReplaceAllString(text, "$1\n")
	if got, want := textOf(t, decode(t, wrapped, nil)), textOf(t, decode(t, text, nil)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestEventLimit(t *testing.T) {
	var log strings.Builder
	for i := range MaxEvents + 5 {
		fmt.Fprintf(&log, "CATCHSIG: Myid = %d(CPU 1,CG 1), si_signo = 11(Segmentation Fault: PC = %#x)\n", i, CPEText+4*i)
	}
	r := decode(t, log.String(), nil)
	if len(r.Events) != MaxEvents || r.Omitted != 5 || !strings.Contains(textOf(t, r), "5 more failures are left out") {
		t.Errorf("%d events, %d omitted", len(r.Events), r.Omitted)
	}
}

func TestKeywordsFitTheSieve(t *testing.T) {
	if len(formats) > 64 {
		t.Errorf("%d keywords, but a set of them has 64 bits", len(formats))
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.text[:min(len(s.text), 4000)])
	}
	f.Add(listings["objdump -dl"] + listings["readelf"])
	f.Fuzz(func(t *testing.T, text string) {
		symbols, _ := ReadListing(strings.NewReader(text))
		r := decode(t, text, symbols)
		if err := r.WriteJSON(io.Discard); err != nil {
			t.Fatal(err)
		}
		if out := textOf(t, r); strings.ContainsAny(out, "\x00\x1b\r") {
			t.Fatalf("control bytes in %q", out)
		}
		for _, e := range r.Events {
			if e.Summary == "" || e.Role == "" {
				t.Fatalf("incomplete event %+v", e)
			}
		}
	})
}
