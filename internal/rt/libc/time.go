package libc

import (
	"fmt"
	"time"

	"swsim/cpe"
	"swsim/internal/memory"
)

// epoch is when every job starts: 2020-01-01 in UTC, which is also the local
// zone. The seed is added, so that it varies a program that seeds rand by the time.
const epoch = 1577836800

const (
	ticksPerSecond = 100 // of times
	tmSize         = 9 * 4
)

var timeFunctions = functions{
	"clock": func(c *cpe.Core) { c.ReturnInt(Elapsed(c).Microseconds()) },
	"time": func(c *cpe.Core) {
		seconds := Now(c).Unix()
		storeWords(c, c.Ptr(0), 8, seconds)
		c.ReturnInt(seconds)
	},
	"gettimeofday": func(c *cpe.Core) {
		t := Now(c)
		storeWords(c, c.Ptr(0), 8, t.Unix(), int64(t.Nanosecond()/1000))
	},
	"ftime": func(c *cpe.Core) {
		t := Now(c)
		storeWords(c, c.Ptr(0), 8, t.Unix(), int64(t.Nanosecond()/1e6))
	},
	"clock_gettime": clockGettime,
	"clock_getres":  func(c *cpe.Core) { storeWords(c, c.Ptr(1), 8, 0, 1) },
	"times": func(c *cpe.Core) {
		ticks := int64(Elapsed(c) * ticksPerSecond / time.Second)
		storeWords(c, c.Ptr(0), 8, ticks, 0, 0, 0)
		c.ReturnInt(ticks)
	},
	"getrusage": func(c *cpe.Core) {
		used := Elapsed(c).Microseconds()
		rusage := [18]int64{used / 1e6, used % 1e6}
		storeWords(c, c.Ptr(1), 8, rusage[:]...)
	},
	"omp_get_wtime_": func(c *cpe.Core) { c.ReturnFloat(Elapsed(c).Seconds()) },
	"omp_get_wtime":  func(c *cpe.Core) { c.ReturnFloat(Elapsed(c).Seconds()) },
	"difftime":       func(c *cpe.Core) { c.ReturnFloat(float64(c.Int(0) - c.Int(1))) },

	"sched_yield": func(c *cpe.Core) { sleep(c, 0) },
	"sleep":       func(c *cpe.Core) { sleep(c, float64(uint32(c.Int(0)))) },
	"usleep":      func(c *cpe.Core) { sleep(c, float64(uint32(c.Int(0)))/1e6) },
	"nanosleep": func(c *cpe.Core) {
		sleep(c, float64(c.LoadInt(c.Ptr(0), 8))+float64(c.LoadInt(c.Ptr(0).Add(8), 8))/1e9)
	},

	"gmtime": gmtime, "localtime": gmtime,
	"gmtime_r": gmtimeR, "localtime_r": gmtimeR,
	"mktime": func(c *cpe.Core) {
		t := loadCalendar(c, c.Ptr(0))
		storeCalendar(c, c.Ptr(0), t)
		c.ReturnInt(t.Unix())
	},
	"ctime":    func(c *cpe.Core) { asctime(c, timeArg(c)) },
	"asctime":  func(c *cpe.Core) { asctime(c, loadCalendar(c, c.Ptr(0))) },
	"strftime": returning(strftime),
}

// Elapsed reads the core's clock. That takes a microsecond, so that no two
// readings are equal and programs can divide by their difference.
func Elapsed(c *cpe.Core) time.Duration {
	c.Spend(int64(c.Job.Config.Chip.Hz / 1e6))
	return time.Duration(c.Seconds() * 1e9)
}

// Now returns the virtual date.
func Now(c *cpe.Core) time.Time {
	return time.Unix(epoch+int64(c.Job.Config.Seed%(1<<28)), 0).Add(Elapsed(c))
}

func clockGettime(c *cpe.Core) {
	const realTime = 0
	t := time.Unix(0, int64(Elapsed(c)))
	if c.Int(0) == realTime {
		t = Now(c)
	}
	storeWords(c, c.Ptr(1), 8, t.Unix(), int64(t.Nanosecond()))
}

func sleep(c *cpe.Core, seconds float64) {
	const longest = 1 << 24 // keeps the count of cycles far from overflowing
	c.Spend(int64(min(max(seconds, 0), longest) * c.Job.Config.Chip.Hz))
	c.NoProgress()
	c.Yield()
}

func timeArg(c *cpe.Core) time.Time { return time.Unix(c.LoadInt(c.Ptr(0), 8), 0).UTC() }

func loadCalendar(c *cpe.Core, tm memory.Pointer) time.Time {
	field := func(i int64) int { return int(c.LoadInt(tm.Add(4*i), 4)) }
	return time.Date(1900+field(5), time.Month(1+field(4)), field(3), field(2), field(1), field(0), 0, time.UTC)
}

func storeCalendar(c *cpe.Core, tm memory.Pointer, t time.Time) memory.Pointer {
	for i, field := range []int{t.Second(), t.Minute(), t.Hour(), t.Day(), int(t.Month()) - 1, t.Year() - 1900, int(t.Weekday()), t.YearDay() - 1, 0} {
		c.StoreInt(tm.Add(4*int64(i)), 4, int64(field))
	}
	return tm
}

func gmtime(c *cpe.Core) {
	c.ReturnPtr(storeCalendar(c, staticBuffer(c, "tm", tmSize), timeArg(c)))
}
func gmtimeR(c *cpe.Core) { c.ReturnPtr(storeCalendar(c, c.Ptr(1), timeArg(c))) }

func asctime(c *cpe.Core, t time.Time) {
	p := staticBuffer(c, "asctime", 64)
	storeText(c, p, []byte(t.Format(time.ANSIC)+"\n"))
	c.ReturnPtr(p)
}

// layouts holds the Go layout of each strftime conversion that has one.
var layouts = map[byte]string{
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'h': "Jan", 'B': "January", 'c': time.ANSIC, 'd': "02", 'e': "_2", 'j': "002",
	'D': "01/02/06", 'x': "01/02/06", 'F': time.DateOnly, 'H': "15", 'I': "03", 'm': "01", 'M': "04", 'S': "05", 'p': "PM",
	'r': "03:04:05 PM", 'R': "15:04", 'T': time.TimeOnly, 'X': time.TimeOnly, 'y': "06", 'Y': "2006", 'z': "-0700", 'Z': "MST",
	'n': "\n", 't': "\t", '%': "%",
}

func strftime(c *cpe.Core) int64 {
	var out []byte
	t, format := loadCalendar(c, c.Ptr(3)), textArg(c, 2)
	for i := 0; i < len(format); i++ {
		if format[i] != '%' || i+1 == len(format) {
			out = append(out, format[i])
			continue
		}
		switch i++; format[i] {
		case 's':
			out = fmt.Append(out, t.Unix())
		case 'w':
			out = fmt.Append(out, int(t.Weekday()))
		case 'u':
			out = fmt.Append(out, int(t.Weekday()+6)%7+1)
		default:
			if layouts[format[i]] == "" {
				refuse(c, fmt.Sprintf("strftime's %%%c is not supported", format[i]))
			}
			out = t.AppendFormat(out, layouts[format[i]])
		}
	}
	if int64(len(out)) >= sizeArg(c, 1) {
		return 0
	}
	storeText(c, c.Ptr(0), out)
	return int64(len(out))
}
