package sim

import "golang.org/x/sys/unix"

// populate maps whole pages for writing, and leaves what they hold.
func populate(pages []byte) {
	_ = unix.Madvise(pages, unix.MADV_POPULATE_WRITE) // an old kernel maps them when they are used
}

// preferHugePages asks for large pages, which are mapped and looked up faster.
func preferHugePages(pages []byte) {
	_ = unix.Madvise(pages, unix.MADV_HUGEPAGE) // it is only advice
}
