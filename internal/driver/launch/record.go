package launch

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"

	"github.com/spf13/pflag"

	"swsim/internal/diag/report"
	"swsim/internal/driver/build"
	"swsim/internal/replay"
)

// AddRecordFlags declares the flags that set o.Record.
func (o *Options) AddRecordFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Record.Dir, "record", "", "save the host's first calls of simulated code in `DIR`, and each that has a finding")
	flags.Int64Var(&o.Record.SizeMB, "record-size", replay.DefaultSizeMB, "record at most `MB` for each rank")
	flags.IntVar(&o.Record.FirstCalls, "record-calls", replay.DefaultFirstCalls, "record the first `N` calls of each function")
}

// newRecorder returns nil unless the run is to be recorded.
func (o *Options) newRecorder(built *build.Result) (*replay.Recorder, error) {
	switch {
	case o.Record.Dir == "":
		return nil, nil
	case built.Replay != nil:
		return nil, errors.New("give either --record or --replay")
	case built.Native == nil:
		return nil, errors.New("--record saves the calls of a native host, and this program has none: build the file of its main program with --native")
	}
	recorder, err := replay.NewRecorder(o.Record, built.Program, built.Native.Main, built.Native.Declaration)
	if err == nil && o.Native.SystemMPI {
		recorder.FirstRank = numberFromLauncher("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID")
		recorder.AllRanks = numberFromLauncher("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_NTASKS")
		if recorder.AllRanks == 0 {
			recorder.AllRanks = math.MaxInt
		}
	}
	return recorder, err
}

// numberFromLauncher returns the value of the first of some variables that mpirun or srun has set, or 0.
func numberFromLauncher(names ...string) int {
	for _, name := range names {
		if n, err := strconv.Atoi(os.Getenv(name)); err == nil {
			return n
		}
	}
	return 0
}

// closeRecorder says what has been saved.
func (o *Options) closeRecorder(recorder *replay.Recorder) error {
	calls, bytes, err := recorder.Close()
	if o.Stderr != nil {
		fmt.Fprintf(o.Stderr, "swsim: recorded %s in %s (%.1f MB)\n", report.Count(calls, "call"), report.Printable(o.Record.Dir), float64(bytes)/(1<<20))
	}
	return err
}
