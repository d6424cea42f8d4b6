// Package prefetch tells the host's processor which memory is about to be used.
// Go has no way to say that but assembly.
package prefetch
