module gptl
  implicit none
  include 'gptl.inc'
end module
