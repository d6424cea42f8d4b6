package fortranrt

import (
	"math"

	"swsim/cpe"
	"swsim/internal/rt/fortranrt/fio"
	"swsim/internal/rt/libc"
)

func clockFunctions() functions {
	return functions{
		"_f_cpu_time":      func(c *cpe.Core) { c.ReturnFloat(libc.Elapsed(c).Seconds()) },
		"_f_system_clock":  systemClock,
		"_f_date_and_time": dateAndTime,
	}
}

func systemClock(c *cpe.Core) {
	rate, most := int64(1000), int64(math.MaxInt32)
	if c.Int(0) == 8 {
		rate, most = 1e9, math.MaxInt64
	}
	c.ReturnInt(libc.Elapsed(c).Nanoseconds()/(1e9/rate)&most, rate, most)
}

func dateAndTime(c *cpe.Core) {
	now := libc.Now(c).UTC()
	for i, layout := range []string{"20060102", "150405.000", "-0700"} {
		fio.Assign(buffer(c, 2*i), now.Format(layout))
	}
	if values, size := c.Ptr(6), c.Int(7); !values.IsNull() {
		for i, n := range []int{now.Year(), int(now.Month()), now.Day(), 0, now.Hour(), now.Minute(), now.Second(), now.Nanosecond() / 1e6} {
			c.StoreInt(values.Add(int64(i)*size), size, int64(n))
		}
	}
}
