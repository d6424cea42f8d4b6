      subroutine b
      common /grid/ dx, dy ! want: warning link "dx is real.* here"
      common /work/ w(50) ! want: warning link "200 bytes here, but 400"
      w(1) = dx + dy
      end
