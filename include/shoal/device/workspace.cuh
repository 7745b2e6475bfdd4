// The shared memory that a team needs for LU, Cholesky and QR.
#pragma once

#include <shoal/device/detail/lu_tile.cuh>
#include <shoal/device/detail/qr_panel.cuh>
#include <shoal/device/view.cuh>

namespace shoal::device {
namespace detail {

template <int Threads, class T, int M>
using CtaQrPanel = QrPanel<T, (M <= Threads && M <= 256 ? 8 : 16), CallersRoom>;

// An inverse's layout has room for the other jobs of LU, and for Cholesky.
template <class Team, class T, int M, int N> SHOAL_HOST_DEVICE constexpr size_t workspace_bytes() {
    if constexpr (Team::is_cta)
        return larger(LuPanel<T, 1>::shared_bytes(whole_panels(M), Team::size) +
                          LuLayout<T, LuJob::invert>(M, N, 0).bytes(),
                      CtaQrPanel<Team::size, T, M>::shared_bytes(Team::size) +
                          QrTileShape<T>(M, whole_panels(N), Team::size).bytes());
    else
        return sizeof(T) * packet_ld<T>(M);
}

struct NoWorkspace {};

} // namespace detail

// Declare one __shared__ for each team. It serves any routine on a block of up to Rows x Columns, where
// gesv's right-hand sides count as columns, and keeps nothing between calls.
template <class Team, class T, int Rows, int Columns = Rows> struct Workspace {
    // With bytes here, nvcc 13.0 fails to compile a choice between two workspaces.
    alignas(16) int words[detail::workspace_bytes<Team, T, Rows, Columns>() / sizeof(int)];
};

namespace detail {

template <int Bytes, class Team, class T, int Rows, int Columns>
SHOAL_DEVICE char *claim(Workspace<Team, T, Rows, Columns> &workspace) {
    static_assert(Bytes <= static_cast<int>(workspace_bytes<Team, T, Rows, Columns>()),
                  "the Workspace is too small for this block");
    insist(is_in_shared_memory(workspace.words));
    return reinterpret_cast<char *>(workspace.words);
}

template <int Bytes, class Other> SHOAL_DEVICE char *claim(Other & /*none*/) {
    static_assert(std::is_same_v<Other, NoWorkspace>, "the last argument must be the team's own Workspace");
    static_assert(Bytes == 0, "this routine needs a Workspace for this team");
    return nullptr;
}

} // namespace detail
} // namespace shoal::device
