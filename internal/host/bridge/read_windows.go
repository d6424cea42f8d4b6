package bridge

// readNow is never called, since no host can run here.
func readNow(uintptr, []byte) (n int, wouldWait bool) { return 0, false }
