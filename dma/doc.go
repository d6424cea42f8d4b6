// Package dma moves data between main memory and LDM, and between LDMs.
//
// A Descriptor is what a CPE hands to the hardware. Once examined, it becomes a
// Transfer with one End in each LDM that takes part. An End is a buffer and a
// reply word. It stays in its CPE's queue, with shadow flags on both, until that
// CPE knows that the transfer is over, and touching it before then is a finding.
//
// A CPE comes to know in two ways. It waits on the reply word: a load that finds
// the word as the same load left it ends the oldest transfer on that word. Or it
// synchronises with a CPE that knows, as the receivers of a broadcast do at a
// barrier. The data moves when the first CPE finds out, which is as late as is legal.
//
// For races, a transfer is an access by its issuer when it starts, and again
// whenever the issuer has synchronised while it is in flight.
package dma
