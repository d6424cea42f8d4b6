subroutine twice(a)
  implicit none
  real(8) :: a(32, 64), column(32)
  pointer (p, column)
  integer :: id
  integer, external :: crts_smng_get_tid
  integer(8), external :: ldm_malloc
  id = crts_smng_get_tid() + 1
  p = ldm_malloc(32 * 8)
  call crts_dma_get(column, a(1, id), 32 * 8)
  column = id * column
  call crts_dma_put(a(1, id), column, 32 * 8)
  call ldm_free(p, 32 * 8)
end subroutine
