package prefetch

import "testing"

func TestStepsKeepUpWithRequests(t *testing.T) {
	var memory [1]byte
	for _, steps := range []int{2, 5, 40} {
		for _, rows := range []Rows{{Size: 8192, Count: 1}, {Start: -1 << 40, Size: 168, Step: 1 << 30, Count: 42}, {Size: 4, Count: 1}} {
			var q Queue
			for request := range 100 {
				q.Add(rows)
				for range steps {
					q.Step(&memory[0])
				}
				if request > halfLife && q.first != q.next {
					t.Fatalf("with %d steps for each %+v, request %d is left over", steps, rows, request)
				}
			}
		}
	}
}
