package decoder_test

import (
	"bytes"
	"fmt"
	"log"
	"strings"

	"swsim/decoder"
)

func Example() {
	const jobLog = `step 41 done
CATCHSIG: Myid = 7(CPU   12,CG 3), si_signo = 8(Floating Point Exception: PC = 0x4ff0421a40)
CATCHSIG: Myid = 2(CPU   11,CG 2), si_signo = 8(Floating Point Exception: PC = 0x4ff0421a40)
warning: node [11]: user's mpe task: tid= 0, pid= 812, terminated by sig 9
`
	symbols, err := decoder.ReadListing(strings.NewReader("0000004ff0421a00 0000000000000200 T residual_\n"))
	if err != nil {
		log.Fatal(err)
	}
	d := decoder.New(symbols)
	if err := d.Read("job.log", strings.NewReader(jobLog)); err != nil {
		log.Fatal(err)
	}
	events := d.Report().Events
	for _, e := range events {
		fmt.Println(e.Role, e.Ranks, e.Summary)
	}
	fmt.Println(events[0].PCs[0].Location)
	// Output:
	// first-cause [2 7] the MPE died of signal 8 (floating-point exception) at 0x4ff0421a40
	// bystander [0] the MPE died of signal 9 (killed)
	// residual_+0x40
}

func ExampleCrash() {
	crash := decoder.Crash{
		Kind: decoder.SDLB, CPEs: 1 << 9, Spawned: decoder.CPEText,
		SDLB: decoder.SDLBFault{Access: decoder.Write, Address: 0x7123456780},
	}
	for cpe := range crash.PCs {
		crash.PCs[cpe] = decoder.CPEText + 0x80
	}
	var dump bytes.Buffer
	if err := crash.Print(&dump); err != nil {
		log.Fatal(err)
	}
	d := decoder.New(nil)
	if err := d.Read("dump.txt", &dump); err != nil {
		log.Fatal(err)
	}
	fmt.Println(d.Report().Events[0].Summary)
	// Output: CPE 9 wrote to 0x7123456780, in no known segment
}
