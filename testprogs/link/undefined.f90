program misspelt
  call smoth  ! want: error link "undefined reference to smoth"
end

subroutine smooth
end
