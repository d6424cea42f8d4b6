//go:build linux

// Command bench times swsim, with every check on, beside Archer (ThreadSanitizer
// for OpenMP) and beside ThreadSanitizer on pthreads, and compares their results.
// Run it from the root of the repository: go run ./bench
package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"
)

// A program is a file or folder under programs/, whose size is the macro N.
type program struct {
	name         string
	small, large int
}

var programs = []program{
	{"stencil.F90", 64, 140},
	{"matmul.F90", 400, 900},
	{"triad.F90", 600_000, 6_000_000},
	{"sparse.F90", 50_000, 500_000},
	{"scatter.c", 400_000, 4_000_000},
	{"tile1.c", 400_000, 4_000_000},
	{"nbody.F90", 2000, 6000},
	{"regions.F90", 10_000, 100_000},
	{"hostwork.c", 100_000, 1_000_000},
	{"tridiagonal.F90", 3000, 30_000},
	{"transpose.c", 600, 1900},
	{"wave.F90", 400, 1300},
	{"options.c", 100_000, 1_000_000},
	{"paths.c", 370, 800},
	{"particles.F90", 100_000, 1_000_000},
	{"edges.F90", 100_000, 1_000_000},
	{"dma", 1024, 10_240},
	{"blocks", 800, 2560},
	{"fourier", 640, 6400},
	{"life", 1280, 12_800},
	{"filter", 640, 6400},
	{"regcomm", 2, 20},
	{"simd", 1 << 19, 80 << 16},
	{"barriers", 1000, 10_000},
}

// untuned holds programs that swsim has not been tuned on.
var untuned = []program{
	{"multigrid.F90", 630, 2000},
	{"clusters.c", 100_000, 1_000_000},
	{"levels", 10_000, 100_000},
	{"solves", 2000, 20_000},
}

var (
	fresh  = pflag.Bool("untuned", false, "run the programs that swsim has not been tuned on")
	only   = pflag.String("only", "", "run the programs whose names match this pattern")
	sizes  = pflag.StringSlice("size", []string{"small", "large"}, "the sizes to run")
	runs   = pflag.Int("runs", 3, "take the fastest of this many runs")
	debug  = pflag.Bool("debug", false, "time continue in swsim debug, past a breakpoint that is not hit")
	noPeer = pflag.Bool("no-peer", false, "time swsim alone")
)

func main() {
	pflag.Parse()
	log.SetFlags(0)
	if *fresh {
		programs = untuned
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	swsim := filepath.Join(scratch, "swsim")
	if err := build("env", "CGO_ENABLED=0", "go", "build", "-o", swsim, "./cmd/swsim"); err != nil {
		return err
	}
	fmt.Println("| program | N | swsim s | swsim MB | peer s | peer MB | times faster |\n|---|--:|--:|--:|--:|--:|--:|")
	for _, size := range *sizes {
		logSum, count := 0.0, 0.0
		for _, p := range programs {
			if !pattern.MatchString(p.name) {
				continue
			}
			n := p.small
			if size == "large" {
				n = p.large
			}
			ratio, err := compare(swsim, p.name, n, scratch)
			if err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
			logSum, count = logSum+math.Log(ratio), count+1
		}
		fmt.Printf("| **geometric mean, %s** | | | | | | **%.1f** |\n", size, math.Exp(logSum/count))
	}
	return nil
}

// compare prints the row of one program, and returns how many times faster swsim is.
func compare(swsim, name string, n int, scratch string) (float64, error) {
	path, define := filepath.Join("bench", "programs", name), fmt.Sprint("-DN=", n)
	sources := []string{path}
	if filepath.Ext(name) == "" {
		sources = []string{filepath.Join(path, "host.c"), filepath.Join(path, "slave.c")}
	}
	command := []string{swsim, "run", define}
	if *debug {
		command = []string{swsim, "debug", "-x", "bench/continue.txt", define}
	}
	ours, err := fastest(append(command, sources...)...)
	if err != nil {
		return 0, err
	}
	theirs := ours
	if !*noPeer {
		peer := filepath.Join(scratch, "peer")
		if err := buildPeer(peer, define, sources); err != nil {
			return 0, err
		}
		if theirs, err = fastest("setarch", "-R", peer); err != nil {
			return 0, err
		}
	}
	if math.Abs(ours.result-theirs.result) > 1e-7*math.Abs(theirs.result) {
		return 0, fmt.Errorf("swsim gives %g, and the peer %g", ours.result, theirs.result)
	}
	ratio := theirs.seconds / ours.seconds
	fmt.Printf("| %s | %d | %.3f | %d | %.3f | %d | %.1f |\n", name, n, ours.seconds, ours.megabytes, theirs.seconds, theirs.megabytes, ratio)
	return ratio, nil
}

// buildPeer links with clang's sanitizer runtime, which is far faster than gcc's.
func buildPeer(output, define string, sources []string) error {
	flags := []string{"-O2", "-g", "-fsanitize=thread", define}
	switch filepath.Ext(sources[0]) {
	case ".F90":
		object := output + ".o"
		return errors.Join(
			build("gfortran", append(flags, "-fopenmp", "-fmax-stack-var-size=65536", "-J", filepath.Dir(output), "-c", sources[0], "-o", object)...),
			build("clang", "-fopenmp", "-fsanitize=thread", object, "-lgfortran", "-o", output))
	case ".c":
		if len(sources) == 1 {
			flags = append(flags, "-fopenmp")
		} else {
			flags = append(flags, "-pthread", "-Ibench/peer", "bench/peer/threads.c")
		}
	}
	return build("clang", append(append(flags, sources...), "-lm", "-o", output)...)
}

func build(tool string, args ...string) error {
	if output, err := exec.Command(tool, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", tool, err, output)
	}
	return nil
}

// A measurement is of one whole process, which prints one number.
type measurement struct {
	seconds   float64
	megabytes int64
	result    float64
}

var numberLine = regexp.MustCompile(`(?m)^ *[-+.\dEe]+ *$`)

func fastest(command ...string) (best measurement, err error) {
	for range *runs {
		var stderr strings.Builder
		cmd := exec.Command(command[0], command[1:]...)
		// Without the last option the sanitizer sleeps for a second at exit if threads remain.
		cmd.Env, cmd.Stderr = append(os.Environ(), "TSAN_OPTIONS=ignore_noninstrumented_modules=1 atexit_sleep_ms=0"), &stderr
		start := time.Now()
		output, err := cmd.Output()
		m := measurement{seconds: time.Since(start).Seconds()}
		if err != nil {
			return m, fmt.Errorf("%s: %w\n%s", command[0], err, stderr.String())
		}
		if m.result, err = strconv.ParseFloat(strings.TrimSpace(string(numberLine.Find(output))), 64); err != nil {
			return m, err
		}
		if m.megabytes = cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10; best.seconds == 0 || m.seconds < best.seconds {
			best = m
		}
	}
	return best, nil
}
