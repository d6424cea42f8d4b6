subroutine kernel
  common /data/ n
  call insist(n)
end
