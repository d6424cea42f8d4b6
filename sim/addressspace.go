package sim

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// An addressSpaceError says that the memory of a job's ranks could not be mapped.
type addressSpaceError struct {
	ranks int
	cause error
}

func (e *addressSpaceError) Error() string {
	return fmt.Sprintf("cannot reserve %d GB of address space, which is 4 GB for each rank: %v", 4*e.ranks, e.cause)
}

// reportAddressSpace turns a lack of address space into a finding, and returns any other error.
func reportAddressSpace(err error, diags *diag.List) error {
	lack, ok := errors.AsType[*addressSpaceError](err)
	if !ok {
		return err
	}
	f := diags.Errorf(diag.Limit, source.Pos{}, "%v", lack)
	f.Fix = fmt.Sprintf("raise `ulimit -v` to %d or more; only the part that the program touches takes memory", (4*lack.ranks+4)<<20)
	return nil
}

// addressSpace is shared by the runs that overlap, and held alone by one that found no room beside them.
var addressSpace sync.RWMutex

// Run runs the program once, from a fresh state. Runs may overlap. If address space
// is short, it waits until no other run holds any.
func (p *Program) Run(ctx context.Context, config Config) (*Result, error) {
	tryHolding := func(lock sync.Locker) (*Result, error) {
		lock.Lock()
		defer lock.Unlock()
		return p.run(ctx, config)
	}
	result, err := tryHolding(addressSpace.RLocker())
	if _, isShort := errors.AsType[*addressSpaceError](err); isShort {
		result, err = tryHolding(&addressSpace)
	}
	if _, isShort := errors.AsType[*addressSpaceError](err); isShort {
		result = new(Result)
		err = reportAddressSpace(err, &result.Findings)
	}
	return result, err
}
