package page

import (
	"fmt"
	"math"

	"swsim/cpe"
	"swsim/internal/diag/profile"
)

// A Figure is a drawing, in pixels from its top left corner.
type Figure struct {
	Caption       string
	Width, Height float64
	Boxes         []box
	Strokes       []stroke
	Dots          []box
	Labels        []label
	Keys          []key
}

type point struct{ X, Y float64 }

// at rounds, which keeps the file small.
func at(x, y float64) point { return point{round(x), round(y)} }

func round(x float64) float64 { return math.Round(10*x) / 10 }

type box struct {
	point
	Width, Height float64
	Tone          Tone
	Opacity       float64 // 0 stands for 1
	Tip           string
}

type stroke struct {
	From, To point
	Tone     Tone
}

type anchor string

const (
	start  anchor = "start"
	middle anchor = "middle"
	end    anchor = "end"
)

type label struct {
	point
	Anchor anchor
	Text   string
}

type key struct {
	Tone Tone
	Text string
}

const (
	fullWidth   = 1140.0
	halfWidth   = 480.0
	letterWidth = 6.5
)

// A cell is one CPE in a cluster.
type cell struct {
	tone      Tone
	opacity   float64
	text, tip string
}

// cluster draws the 8 x 8 CPEs, with CPE 0 at the top left.
func cluster(caption string, pitch float64, cellOf func(id int) cell) Figure {
	f := Figure{Caption: caption, Width: cpe.Side * pitch, Height: cpe.Side * pitch}
	for id := range cpe.CPEs {
		c := cellOf(id)
		x, y := pitch*float64(id%cpe.Side), pitch*float64(id/cpe.Side)
		f.Boxes = append(f.Boxes, box{at(x, y), pitch - 2, pitch - 2, c.tone, c.opacity, fmt.Sprint("CPE ", id, c.tip)})
		if c.text != "" {
			f.Labels = append(f.Labels, label{at(x+pitch/2-1, y+pitch/2+3), middle, c.text})
		}
	}
	return f
}

// A Piece is a range of LDM.
type Piece struct {
	Name       string
	Tone       Tone
	Addr, Size int64
}

// LDMMap draws a scratchpad from address 0 on the left.
func LDMMap(size int64, pieces []Piece) Figure {
	const height = 34
	scale := halfWidth / float64(size)
	f := Figure{Caption: "The LDM of one CPE", Width: halfWidth, Height: height + 16,
		Boxes:  []box{{Width: halfWidth, Height: height, Tone: Unknown, Tip: "free"}},
		Labels: []label{{at(0, height+13), start, "0"}, {at(halfWidth, height+13), end, profile.Size(size)}}}
	for _, piece := range pieces {
		x, width := scale*float64(piece.Addr), scale*float64(piece.Size)
		f.Boxes = append(f.Boxes, box{at(x, 0), round(max(width-1, 1)), height, piece.Tone, 0.65, piece.Name + ": " + profile.Size(piece.Size)})
		if width > letterWidth*float64(max(len(piece.Name), len(profile.Size(piece.Size)))) {
			f.Labels = append(f.Labels, label{at(x+width/2, 14), middle, piece.Name}, label{at(x+width/2, 28), middle, profile.Size(piece.Size)})
		}
	}
	return f
}
