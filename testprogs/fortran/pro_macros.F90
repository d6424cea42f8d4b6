! flags: --chip sw26010-pro
program pro_macros
#if defined(__sw_64__) && defined(__GFORTRAN__)
  print '(a)', 'built for the Pro'
#endif
end program
