//go:build linux

// Command bench times swsim, with every check on, beside Archer (ThreadSanitizer
// for OpenMP) and beside ThreadSanitizer on pthreads, and compares their results.
// It also times the same programs at -O2 with no checks, which is the limit.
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
	"slices"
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
	{"multigrid.F90", 630, 2000},
	{"clusters.c", 100_000, 1_000_000},
	{"levels", 10_000, 100_000},
	{"solves", 2000, 20_000},
}

// applications holds kernels in the style of real applications.
var applications = []program{
	{"forces", 10_000, 100_000},
	{"align", 400, 4000},
	{"lattice", 256, 2560},
	{"gather", 10_000, 100_000},
	{"reads", 16_000, 160_000},
	{"convolve", 16, 128},
	{"physics.F90", 3000, 30_000},
	{"elements.F90", 300, 3000},
	{"patches.F90", 22, 70},
	{"gradients.F90", 130, 400},
	{"spectrum.F90", 32, 100},
	{"seismic.c", 200, 600},
	{"neutrons", 30_000, 300_000},
	{"pictures", 128, 1280},
	{"kinetics.F90", 2000, 20_000},
	{"quarks.F90", 10, 100},
	{"soil", 1000, 10_000},
	{"migrate", 400, 4000},
	{"shallow.F90", 220, 700},
	{"pagerank.c", 20_000, 200_000},
	{"ocean.F90", 64, 200},
	{"tree.c", 10_000, 100_000},
	{"hydro", 200, 2000},
	{"direct", 30_000, 300_000},
	{"frontier", 10_000, 50_000},
}

// The states of the cache in which swsim keeps what the system's C compiler made.
const (
	warmCache = "warm"
	coldCache = "cold"
	noCache   = "none"
)

var (
	useApplications = pflag.Bool("applications", false, "run the kernels in the style of real applications")
	useUntuned      = pflag.Bool("untuned", false, "run the programs that swsim has not been tuned on")
	useHosts        = pflag.Bool("hosts", false, "measure what a C++ host costs")
	only            = pflag.String("only", "", "run the programs whose names match this pattern")
	sizes           = pflag.StringSlice("size", []string{"small", "large"}, "the sizes to run")
	runs            = pflag.Int("runs", 3, "take the fastest of this many runs")
	debug           = pflag.Bool("debug", false, "time continue in swsim debug, past a breakpoint that is not hit")
	noPeer          = pflag.Bool("no-peer", false, "time swsim alone")
	cache           = pflag.String("cache", warmCache, "swsim's cache: warm (after two untimed runs), cold (empty for each run) or none (no C compiler)")
	binary          = pflag.String("swsim", "", "time the swsim at this `path` in place of building one")
)

func main() {
	pflag.Parse()
	log.SetFlags(0)
	if !slices.Contains([]string{warmCache, coldCache, noCache}, *cache) {
		log.Fatalf("--cache is warm, cold or none, not %q", *cache)
	}
	switch {
	case *useApplications && *useUntuned:
		log.Fatal("choose one of --applications and --untuned")
	case *useApplications:
		programs = applications
	case *useUntuned:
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
	swsim := *binary
	if swsim == "" {
		swsim = filepath.Join(scratch, "swsim")
		if err := build("env", "CGO_ENABLED=0", "go", "build", "-o", swsim, "./cmd/swsim"); err != nil {
			return err
		}
	}
	if *useHosts {
		return compareHosts(swsim, scratch)
	}
	fmt.Println("| program | N | swsim s | swsim MB | peer s | peer MB | times faster | unchecked s | times unchecked |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, size := range *sizes {
		var speedups, slowdowns []float64
		for _, p := range programs {
			if !pattern.MatchString(p.name) {
				continue
			}
			n := p.small
			if size == "large" {
				n = p.large
			}
			speedup, slowdown, err := compare(swsim, p.name, n, scratch)
			if err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
			speedups = append(speedups, speedup)
			slowdowns = append(slowdowns, slowdown)
		}
		fmt.Printf("| **geometric mean, %s** | | | | | | **%.1f** | | **%.1f** |\n", size, geometricMean(speedups), geometricMean(slowdowns))
	}
	return nil
}

func geometricMean(ratios []float64) float64 {
	logSum := 0.0
	for _, ratio := range ratios {
		logSum += math.Log(ratio)
	}
	return math.Exp(logSum / float64(len(ratios)))
}

// compare prints the row of one program. It returns the peer's time over swsim's,
// and swsim's time over that of the unchecked build.
func compare(swsim, name string, n int, scratch string) (speedup, slowdown float64, err error) {
	path, define := filepath.Join("bench", "programs", name), fmt.Sprint("-DN=", n)
	sources := []string{path}
	if filepath.Ext(name) == "" {
		sources = []string{filepath.Join(path, "host.c"), filepath.Join(path, "slave.c")}
	}
	command := []string{swsim, "run", define}
	if *debug {
		command = []string{swsim, "debug", "-x", "bench/continue.txt", define}
	}
	ours, err := timeSwsim(append(command, sources...), scratch)
	if err != nil {
		return 0, 0, err
	}
	peer, unchecked := ours, ours
	if !*noPeer {
		peer, err = timeNative("-fsanitize=thread", define, sources, scratch)
		if err != nil {
			return 0, 0, err
		}
		unchecked, err = timeNative("-fno-sanitize=all", define, sources, scratch)
		if err != nil {
			return 0, 0, err
		}
	}
	if !ours.agreesWith(peer) || !ours.agreesWith(unchecked) {
		return 0, 0, fmt.Errorf("swsim gives %g, the peer %g, and the unchecked build %g", ours.result, peer.result, unchecked.result)
	}
	speedup, slowdown = peer.seconds/ours.seconds, ours.seconds/unchecked.seconds
	fmt.Printf("| %s | %d | %.3f | %d | %.3f | %d | %.1f | %.3f | %.1f |\n",
		name, n, ours.seconds, ours.megabytes, peer.seconds, peer.megabytes, speedup, unchecked.seconds, slowdown)
	return speedup, slowdown, nil
}

// timeSwsim gives the command a cache folder of its own, so that neither the user's cache nor another program affects it.
func timeSwsim(command []string, scratch string) (measurement, error) {
	folder, err := os.MkdirTemp(scratch, "cache")
	if err != nil {
		return measurement{}, err
	}
	if *cache == coldCache {
		return fastest(func() (measurement, error) {
			empty, err := os.MkdirTemp(folder, "run")
			if err != nil {
				return measurement{}, err
			}
			return measure(command, "XDG_CACHE_HOME="+empty)
		})
	}
	environment := []string{"XDG_CACHE_HOME=" + folder}
	if *cache == noCache {
		environment = append(environment, "SWSIM_CC=none")
	}
	if *cache == warmCache {
		for range 2 {
			if _, err := measure(command, environment...); err != nil {
				return measurement{}, err
			}
		}
	}
	return fastest(func() (measurement, error) { return measure(command, environment...) })
}

// timeNative builds the sources with threads and the given sanitizer flag, and times them.
func timeNative(sanitizer, define string, sources []string, scratch string) (measurement, error) {
	executable := filepath.Join(scratch, "native")
	if err := buildNative(executable, sanitizer, define, sources); err != nil {
		return measurement{}, err
	}
	// Without the last option the sanitizer sleeps for a second at exit if threads remain.
	const options = "TSAN_OPTIONS=ignore_noninstrumented_modules=1 atexit_sleep_ms=0"
	return fastest(func() (measurement, error) { return measure([]string{"setarch", "-R", executable}, options) })
}

// buildNative links with clang's sanitizer runtime, which is far faster than gcc's.
func buildNative(output, sanitizer, define string, sources []string) error {
	flags := []string{"-O2", "-g", sanitizer, define}
	switch filepath.Ext(sources[0]) {
	case ".F90":
		object := output + ".o"
		return errors.Join(
			build("gfortran", append(flags, "-fopenmp", "-fmax-stack-var-size=65536", "-J", filepath.Dir(output), "-c", sources[0], "-o", object)...),
			build("clang", "-fopenmp", sanitizer, object, "-lgfortran", "-lm", "-o", output))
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

func (m measurement) agreesWith(other measurement) bool {
	return math.Abs(m.result-other.result) <= 1e-7*math.Abs(other.result)
}

func fastest(once func() (measurement, error)) (best measurement, err error) {
	for range *runs {
		m, err := once()
		if err != nil {
			return m, err
		}
		if best.seconds == 0 || m.seconds < best.seconds {
			best = m
		}
	}
	return best, nil
}

var numberLine = regexp.MustCompile(`(?m)^ *[-+.\dEe]+ *$`)

// measure runs the command once, with additions to the environment.
func measure(command []string, environment ...string) (measurement, error) {
	var stderr strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), environment...), &stderr
	start := time.Now()
	output, err := cmd.Output()
	m := measurement{seconds: time.Since(start).Seconds()}
	if err != nil {
		return m, fmt.Errorf("%s: %w\n%s", command[0], err, stderr.String())
	}
	m.megabytes = cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
	m.result, err = strconv.ParseFloat(strings.TrimSpace(string(numberLine.Find(output))), 64)
	return m, err
}
