// Package peers merges the findings of a job under the system's MPI, where each rank has a swsim of its own.
//
// When MPI starts, rank 0 listens on a TCP port, and MPI tells the others its address and a secret. Each
// of them connects, and sends its Share when its run is over. MPI itself cannot carry that, since a rank may
// end while the others wait for it. A rank that ends so makes rank 0 stop them all. One that cannot reach
// rank 0 reports for itself, so no finding is lost.
package peers

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/gob"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

const (
	connectTime = 5 * time.Second
	// stopTime is how long rank 0 waits for the others once it has told them to stop.
	stopTime = 10 * time.Second
)

// The bytes that rank 0 sends.
const (
	accepted = iota
	stop
	merged // followed by the job's status
)

// A Share is what one rank has found.
type Share struct {
	Rank     int
	Findings []diag.Finding
	// Stopped says where the rank stood, if it did not end by itself.
	Stopped   *diag.Finding
	Status    int
	Succeeded bool
	Reached   []bool // for each region

	HasLeft bool              // MPI_Finalize is over
	Texts   map[string][]byte // of the files that the findings name
}

// A Group is this rank's tie to the others. It implements bridge.Peers.
type Group struct {
	// Stop ends this rank's run.
	Stop func()

	rank, size int
	secret     string
	hasLeft    bool

	// Of rank 0.
	listener net.Listener
	shares   chan *Share // nil for a rank that is lost
	lock     sync.Mutex
	conns    []net.Conn
	stopped  chan struct{}

	// Of another.
	conn    net.Conn
	replies chan byte // the job's status, once that has been reported
	status  int
}

// IsJoined reports whether the program has started MPI on several ranks.
func (g *Group) IsJoined() bool { return g.size > 1 }

// Rank returns this one's.
func (g *Group) Rank() int { return g.rank }

// Join returns, on rank 0, the secret and the addresses at which it listens.
func (g *Group) Join(rank, size int, onOneComputer bool) string {
	g.rank = rank
	g.size = size
	if rank != 0 || size == 1 {
		return ""
	}
	hosts, bound := []string{"127.0.0.1"}, "127.0.0.1:0"
	if !onOneComputer {
		hosts, bound = ownAddresses(), ":0"
	}
	listener, err := net.Listen("tcp", bound)
	if err != nil {
		return ""
	}
	g.listener = listener
	g.secret = rand.Text()
	g.shares = make(chan *Share, size)
	g.stopped = make(chan struct{})
	go g.accept()
	return strings.Join(append([]string{g.secret, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)}, hosts...), " ")
}

// maxAddresses keeps the text of Join short.
const maxAddresses = 12

func ownAddresses() (hosts []string) {
	name, _ := os.Hostname() // the numbers may serve without it
	hosts = append(hosts, name)
	addresses, _ := net.InterfaceAddrs() // and the reverse
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.IsGlobalUnicast() {
			hosts = append(hosts, network.IP.String())
		}
	}
	return hosts[:min(len(hosts), maxAddresses)]
}

func (g *Group) accept() {
	for {
		conn, err := g.listener.Accept()
		if err != nil {
			return
		}
		go g.receive(conn)
	}
}

func (g *Group) receive(conn net.Conn) {
	given := make([]byte, len(g.secret))
	_ = conn.SetReadDeadline(time.Now().Add(connectTime)) // a failure shows in the read
	if _, err := io.ReadFull(conn, given); err != nil || subtle.ConstantTimeCompare(given, []byte(g.secret)) != 1 {
		_ = conn.Close() // it is a stranger's
		return
	}
	_ = conn.SetReadDeadline(time.Time{})
	g.lock.Lock()
	g.conns = append(g.conns, conn)
	tell(conn, accepted)
	if g.isStopped() {
		tell(conn, stop)
	}
	if len(g.conns) == g.size-1 {
		_ = g.listener.Close() // nobody else may come
	}
	g.lock.Unlock()
	share := new(Share)
	if gob.NewDecoder(conn).Decode(share) != nil {
		share = nil
	}
	if share == nil || !share.HasLeft {
		g.stopAll()
	}
	g.shares <- share
}

// tell sends some bytes. A rank that is gone needs none.
func tell(conn net.Conn, what ...byte) { _, _ = conn.Write(what) }

func (g *Group) isStopped() bool {
	select {
	case <-g.stopped:
		return true
	default:
		return false
	}
}

func (g *Group) stopAll() {
	g.lock.Lock()
	defer g.lock.Unlock()
	if g.isStopped() {
		return
	}
	close(g.stopped)
	g.Stop()
	for _, conn := range g.conns {
		tell(conn, stop)
	}
}

// Meet connects to rank 0.
func (g *Group) Meet(text string) {
	words := strings.Fields(text)
	if g.rank == 0 || len(words) < 3 {
		return
	}
	for _, host := range words[2:] {
		g.conn = connect(net.JoinHostPort(host, words[1]), words[0])
		if g.conn != nil {
			g.replies = make(chan byte, 1)
			go g.listen()
			return
		}
	}
}

func connect(address, secret string) net.Conn {
	conn, err := net.DialTimeout("tcp", address, connectTime)
	if err != nil {
		return nil
	}
	_ = conn.SetDeadline(time.Now().Add(connectTime)) // failures show in the read
	_, _ = io.WriteString(conn, secret)
	var reply [1]byte
	if _, err := io.ReadFull(conn, reply[:]); err != nil || reply[0] != accepted {
		_ = conn.Close() // it is not rank 0
		return nil
	}
	_ = conn.SetDeadline(time.Time{})
	return conn
}

func (g *Group) listen() {
	defer close(g.replies)
	var reply [1]byte
	for {
		if _, err := io.ReadFull(g.conn, reply[:]); err != nil {
			return
		}
		if reply[0] != merged {
			g.Stop()
			continue
		}
		if _, err := io.ReadFull(g.conn, reply[:]); err == nil {
			g.replies <- reply[0]
		}
		return
	}
}

// Leave notes that no other rank waits for this one any more.
func (g *Group) Leave() { g.hasLeft = true }

// Gather returns the shares that this rank must report, in order: on rank 0 all that it can get, and elsewhere
// none, once rank 0 has reported. The launcher may end every rank when one exits, so call Close after reporting.
func (g *Group) Gather(own *Share) []*Share {
	own.Rank = g.rank
	own.HasLeft = g.hasLeft
	if g.conn != nil && gob.NewEncoder(g.conn).Encode(own.withoutTexts()) == nil {
		if status, isReported := <-g.replies; isReported {
			g.status = int(status)
			return nil
		}
	}
	all := []*Share{own}
	if g.listener == nil {
		return all
	}
	if !g.hasLeft {
		g.stopAll()
	}
	all = append(all, g.collect()...)
	slices.SortFunc(all, func(a, b *Share) int { return a.Rank - b.Rank })
	return all
}

// collect waits for the ranks that have connected. After MPI_Finalize that is all which can.
func (g *Group) collect() (shares []*Share) {
	var limit <-chan time.Time
	stopped := g.stopped
	for received := 0; received < g.expected(); {
		select {
		case share := <-g.shares:
			received++
			if share != nil {
				shares = append(shares, share.withTexts())
			}
		case <-stopped:
			stopped = nil
			limit = time.After(stopTime)
		case <-limit:
			return shares
		}
	}
	return shares
}

func (g *Group) expected() int {
	g.lock.Lock()
	defer g.lock.Unlock()
	if g.isStopped() {
		return g.size - 1 // some may still be on their way
	}
	return len(g.conns)
}

// Status returns the job's, after Gather has returned no share.
func (g *Group) Status() int { return g.status }

// Close lets the other ranks exit with a status.
func (g *Group) Close(status int) {
	g.lock.Lock()
	defer g.lock.Unlock()
	for _, conn := range g.conns {
		tell(conn, merged, byte(status))
	}
}

// mapFiles returns a copy of s whose positions lie in other files.
func (s *Share) mapFiles(replace func(*source.File) *source.File) *Share {
	move := func(pos *source.Pos) {
		if pos.IsValid() {
			pos.File = replace(pos.File)
		}
	}
	moveAll := func(f *diag.Finding) {
		move(&f.Pos)
		move(&f.Region)
		f.Related = slices.Clone(f.Related)
		for i := range f.Related {
			move(&f.Related[i].Pos)
		}
	}
	copied := *s
	copied.Findings = slices.Clone(s.Findings)
	for i := range copied.Findings {
		moveAll(&copied.Findings[i])
	}
	return &copied
}

// withoutTexts keeps the text of each file from being sent once for every position in it.
func (s *Share) withoutTexts() *Share {
	s.Texts = map[string][]byte{}
	return s.mapFiles(func(file *source.File) *source.File {
		s.Texts[file.Name] = file.Text
		return &source.File{Name: file.Name}
	})
}

func (s *Share) withTexts() *Share {
	files := map[string]*source.File{}
	for name, text := range s.Texts {
		files[name] = &source.File{Name: name, Text: text}
	}
	return s.mapFiles(func(file *source.File) *source.File { return files[file.Name] })
}
