! The structs, and the functions that have no precision. Programs use the module `shoal`, which includes it.
! The C headers hold each function's contract. Queues, operators and solvers are type(c_ptr).
module shoal_common
  use, intrinsic :: iso_c_binding
  implicit none
  private :: from_c_string

  type, bind(c) :: shoal_block_jacobi_options
    integer(c_int) :: blocking = 0, size = 0
    type(c_ptr) :: sizes = c_null_ptr
    integer(c_int) :: count = 0, on_singular = 0
    real(c_double) :: storage_tolerance = 0
    integer(c_int64_t) :: reserved(4) = 0
  end type

  type, bind(c) :: shoal_block
    integer(c_int) :: first_row, size, state, bits
  end type

  type, bind(c) :: shoal_block_jacobi_report
    integer(c_int) :: blocks, largest_size, singular, nearly_singular, not_finite, first_bad_block, first_bad_row
    integer(c_int) :: in_16_bits, in_32_bits, in_64_bits
    integer(c_int64_t) :: inverse_bytes, peak_bytes, reserved(4)
  end type

  type, bind(c) :: shoal_patches
    integer(c_int) :: count = 0
    type(c_ptr) :: start = c_null_ptr, rows = c_null_ptr, weights = c_null_ptr
    integer(c_int) :: weighing = 0, layout = 0
    integer(c_int64_t) :: reserved(4) = 0
  end type

  type, bind(c) :: shoal_convert_options
    integer(c_int) :: format = 0, storage = 0, trans = 0, block_size = 0
    real(c_double) :: density = 0, max_fill = 0
    integer(c_int64_t) :: reserved(4) = 0
  end type

  type, bind(c) :: shoal_matrix_description
    integer(c_int) :: rows, columns, format, storage, block_size
    integer(c_int64_t) :: entries, stored, rest
    type(c_ptr) :: row_start, row, column, values
    integer(c_int) :: layout, ld
    integer(c_int64_t) :: reserved(4)
  end type

  type, bind(c) :: shoal_smoother_options
    integer(c_int) :: method = 0, steps = 0
    real(c_double) :: highest = 0, lowest = 0, damping = 0
    integer(c_int64_t) :: reserved(4) = 0
  end type

  type, bind(c) :: shoal_solve_report
    integer(c_int) :: reason, iterations
    real(c_double) :: residual, equilibrated_residual
    integer(c_int64_t) :: reserved(3)
  end type

  ! The procedures whose c_funloc Shoal takes.
  abstract interface
    integer(c_int) function shoal_operator_callback(context, queue, x, y) bind(c)
      import
      type(c_ptr), value :: context, queue, x, y
    end function

    subroutine shoal_solver_monitor(context, iteration, residual) bind(c)
      import
      type(c_ptr), value :: context
      integer(c_int), value :: iteration
      real(c_double), value :: residual
    end subroutine
  end interface

  interface
    integer(c_int) function shoal_queue_create(queue) bind(c)
      import
      type(c_ptr), intent(out) :: queue
    end function

    integer(c_int) function shoal_queue_create_cuda(queue, device, stream) bind(c)
      import
      type(c_ptr), intent(out) :: queue
      integer(c_int), value :: device
      type(c_ptr), value :: stream
    end function

    integer(c_int) function shoal_queue_create_host(queue, threads) bind(c)
      import
      type(c_ptr), intent(out) :: queue
      integer(c_int), value :: threads
    end function

    integer(c_int) function shoal_queue_sync(queue) bind(c)
      import
      type(c_ptr), value :: queue
    end function

    integer(c_int) function shoal_queue_destroy(queue) bind(c)
      import
      type(c_ptr), value :: queue
    end function

    integer(c_int) function shoal_queue_get_backend(queue, backend) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int), intent(out) :: backend
    end function

    integer(c_int) function shoal_queue_get_device(queue, device) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int), intent(out) :: device
    end function

    integer(c_int) function shoal_queue_get_stream(queue, stream) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), intent(out) :: stream
    end function

    integer(c_int) function shoal_queue_set_stream(queue, stream) bind(c)
      import
      type(c_ptr), value :: queue, stream
    end function

    integer(c_int) function shoal_malloc(queue, pointer, bytes) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), intent(out) :: pointer
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function shoal_free(queue, pointer) bind(c)
      import
      type(c_ptr), value :: queue, pointer
    end function

    integer(c_int) function shoal_copy(queue, to, from, bytes) bind(c)
      import
      type(c_ptr), value :: queue, to, from
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function shoal_gttrf_length(n, length) bind(c)
      import
      integer(c_int), value :: n
      integer(c_int64_t), intent(inout) :: length
    end function

    integer(c_int) function shoal_gttrf_periodic_length(n, length) bind(c)
      import
      integer(c_int), value :: n
      integer(c_int64_t), intent(inout) :: length
    end function

    integer(c_int) function shoal_gptrf_length(n, length) bind(c)
      import
      integer(c_int), value :: n
      integer(c_int64_t), intent(inout) :: length
    end function

    integer(c_int) function shoal_gptrf_periodic_length(n, length) bind(c)
      import
      integer(c_int), value :: n
      integer(c_int64_t), intent(inout) :: length
    end function

    integer(c_int) function shoal_bttrf_length(rows, b, length) bind(c)
      import
      integer(c_int), value :: rows, b
      integer(c_int64_t), intent(inout) :: length
    end function

    integer(c_int) function shoal_bttrf_periodic_length(rows, b, length) bind(c)
      import
      integer(c_int), value :: rows, b
      integer(c_int64_t), intent(inout) :: length
    end function

    integer(c_int) function shoal_pointers_from_sizes(queue, m, n, max_m, max_n, base, element_size, pointers, &
        batch) bind(c)
      import
      type(c_ptr), value :: queue, base, pointers
      integer(c_int), intent(in), optional :: m(*), n(*)
      integer(c_int), value :: max_m, max_n
      integer(c_size_t), value :: element_size
      integer(c_int64_t), value :: batch
    end function

    integer(c_int) function shoal_pointers_from_offsets(queue, offsets, base, element_size, pointers, batch) bind(c)
      import
      type(c_ptr), value :: queue, base, pointers
      integer(c_int64_t), intent(in) :: offsets(*)
      integer(c_size_t), value :: element_size
      integer(c_int64_t), value :: batch
    end function

    integer(c_int) function shoal_copy_array(queue, uplo, rank, sizes, element_size, from, from_steps, to, &
        to_steps) bind(c)
      import
      type(c_ptr), value :: queue, from, to
      integer(c_int), value :: uplo, rank
      integer(c_int64_t), intent(in) :: sizes(*), from_steps(*), to_steps(*)
      integer(c_size_t), value :: element_size
    end function

    integer(c_int) function shoal_find_failure(queue, info, batch, block) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int), intent(in) :: info(*)
      integer(c_int64_t), value :: batch
      integer(c_int64_t), intent(inout) :: block
    end function

    integer(c_int) function shoal_operator_destroy(queue, a) bind(c)
      import
      type(c_ptr), value :: queue, a
    end function

    integer(c_int) function shoal_matrix_convert(queue, a, options, converted) bind(c)
      import
      type(c_ptr), value :: queue, a
      type(shoal_convert_options), intent(in), optional :: options
      type(c_ptr), intent(out) :: converted
    end function

    integer(c_int) function shoal_matrix_refresh(queue, a) bind(c)
      import
      type(c_ptr), value :: queue, a
    end function

    integer(c_int) function shoal_matrix_describe(a, description) bind(c)
      import
      type(c_ptr), value :: a
      type(shoal_matrix_description), intent(inout) :: description
    end function

    integer(c_int) function shoal_smoother_create(queue, a, m, options, smoother, chosen) bind(c)
      import
      type(c_ptr), value :: queue, a, m
      type(shoal_smoother_options), intent(in), optional :: options
      type(c_ptr), intent(out) :: smoother
      type(shoal_smoother_options), intent(inout), optional :: chosen
    end function

    integer(c_int) function shoal_schwarz_create(queue, a, patches, options, m, report) bind(c)
      import
      type(c_ptr), value :: queue, a
      type(shoal_patches), intent(in) :: patches
      type(shoal_block_jacobi_options), intent(in), optional :: options
      type(c_ptr), intent(out) :: m
      type(shoal_block_jacobi_report), intent(inout), optional :: report
    end function

    integer(c_int) function shoal_block_jacobi_create(queue, a, options, m, report) bind(c)
      import
      type(c_ptr), value :: queue, a
      type(shoal_block_jacobi_options), intent(in), optional :: options
      type(c_ptr), intent(out) :: m
      type(shoal_block_jacobi_report), intent(inout), optional :: report
    end function

    integer(c_int) function shoal_block_jacobi_get_blocks(queue, m, first, count, blocks) bind(c)
      import
      type(c_ptr), value :: queue, m
      integer(c_int), value :: first, count
      type(shoal_block), intent(inout) :: blocks(*)
    end function

    integer(c_int) function shoal_solver_create(queue, method, a, m, restart, solver) bind(c)
      import
      type(c_ptr), value :: queue, a, m
      integer(c_int), value :: method, restart
      type(c_ptr), intent(out) :: solver
    end function

    integer(c_int) function shoal_solver_set_stopping(solver, stopping) bind(c)
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: stopping
    end function

    integer(c_int) function shoal_solver_set_monitor(solver, monitor, context) bind(c)
      import
      type(c_ptr), value :: solver, context
      type(c_funptr), value :: monitor
    end function

    integer(c_int) function shoal_solver_stop(solver) bind(c)
      import
      type(c_ptr), value :: solver
    end function

    integer(c_int) function shoal_solver_destroy(queue, solver) bind(c)
      import
      type(c_ptr), value :: queue, solver
    end function
  end interface

contains

  function shoal_status_name(status) result(text)
    integer(c_int), intent(in) :: status
    character(:), allocatable :: text
    interface
      type(c_ptr) function status_name_in_c(status) bind(c, name='shoal_status_name')
        import
        integer(c_int), value :: status
      end function
    end interface
    call from_c_string(status_name_in_c(status), text)
  end function

  function shoal_last_error() result(text)
    character(:), allocatable :: text
    interface
      type(c_ptr) function last_error_in_c() bind(c, name='shoal_last_error')
        import
      end function
    end interface
    call from_c_string(last_error_in_c(), text)
  end function

  subroutine from_c_string(string, text)
    type(c_ptr), intent(in) :: string
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function strlen(string) bind(c)
        import
        type(c_ptr), value :: string
      end function
    end interface
    call c_f_pointer(string, letters, [strlen(string)])
    allocate (character(size(letters)) :: text)
    text = transfer(letters, text)
  end subroutine

  ! These two, like shoal_darray, let an address stand for an array argument. They never read the memory.
  function shoal_iarray(address) result(array)
    type(c_ptr), intent(in) :: address
    integer(c_int), pointer, contiguous :: array(:)
    call c_f_pointer(address, array, [1])
  end function

  function shoal_parray(address) result(array)
    type(c_ptr), intent(in) :: address
    type(c_ptr), pointer, contiguous :: array(:)
    call c_f_pointer(address, array, [1])
  end function
end module
