package fortranrt

import (
	"math"
	"time"

	"swsim/internal/machine"
	"swsim/internal/rt/fortranrt/fio"
)

// clockCycles is the virtual time that reading a clock takes, so that a loop that waits for one ends.
const clockCycles = 1500

func clockFunctions() functions {
	return functions{
		"_f_cpu_time":      func(c *machine.Core) { c.ReturnFloat(seconds(c)) },
		"_f_system_clock":  systemClock,
		"_f_date_and_time": dateAndTime,
	}
}

func seconds(c *machine.Core) float64 {
	c.Spend(clockCycles)
	return c.Seconds()
}

func systemClock(c *machine.Core) {
	rate, most := int64(1000), int64(math.MaxInt32)
	if c.Int(0) == 8 {
		rate, most = 1e9, math.MaxInt64
	}
	c.ReturnInt(int64(seconds(c)*float64(rate))&most, rate, most)
}

func dateAndTime(c *machine.Core) {
	now := time.Unix(epoch, int64(seconds(c)*1e9)).UTC()
	for i, layout := range []string{"20060102", "150405.000", "-0700"} {
		fio.Assign(buffer(c, 2*i), now.Format(layout))
	}
	if values, size := c.Ptr(6), c.Int(7); !values.IsNull() {
		for i, n := range []int{now.Year(), int(now.Month()), now.Day(), 0, now.Hour(), now.Minute(), now.Second(), now.Nanosecond() / 1e6} {
			c.StoreInt(values.Add(int64(i)*size), size, int64(n))
		}
	}
}

// epoch is when every job starts, in seconds since 1970.
const epoch = 1_500_000_000
