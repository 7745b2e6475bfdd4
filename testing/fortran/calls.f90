! The Fortran side of check_against_headers. mirror.awk writes the included files.
module pools
  use shoal
  implicit none
  include 'pools.inc'
  interface
    subroutine report(index, value) bind(c)
      import
      integer(c_int), value :: index
      integer(c_int64_t), value :: value
    end subroutine
  end interface
end module

program calls
  use pools
  implicit none

  ! Twice, since a compiler has been seen to get only the first call of a function right.
  include 'calls.inc'
  include 'calls.inc'

contains

  integer(c_intptr_t) function offset(member, whole)
    type(c_ptr), intent(in) :: member, whole
    offset = transfer(member, offset) - transfer(whole, offset)
  end function
end program
