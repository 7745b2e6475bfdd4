// Made by scripts/tune on this card: NVIDIA H200. Build with -DSHOAL_TUNING=FILE to use it.
// A row has a range of sizes, the kernel's tuning, and its speed over that of the usual kernel.

template <> struct Tuned<double> {
    using Table = SizeClasses<
        Gemm<3, 3, ByRowsRow<UpTo{3}, Lanes{2}, Staged{false}, Warps{4}>>, // 1.20
        Gemm<7, 8, ByRowsRow<UpTo{8}, Lanes{8}, Staged{true}, Warps{2}>>, // 1.24
        Gemm<9, 12, ByRowsRow<UpTo{12}, Lanes{4}, Staged{true}, Warps{2}>>, // 1.19
        Gemm<13, 16, ByRowsRow<UpTo{16}, Lanes{8}, Staged{true}, Warps{4}>>, // 1.05
        Gemm<17, 20, ByRowsRow<UpTo{20}, Lanes{10}, Staged{true}, Warps{2}>>, // 1.20
        Gemm<21, 24, ByRowsRow<UpTo{24}, Lanes{8}, Staged{true}, Warps{2}>>, // 1.04
        Gemm<33, 40, StagedRow<Rows{48}, Columns{48}, WarpsDown{1}, WarpsAcross{3}, Depth{8}, Stages{4},
            ResidentCtas{5}, TermsAtOnce{4}, KnowsOrientations{false}>>, // 1.11
        Gemm<41, 48, StagedRow<Rows{48}, Columns{48}, WarpsDown{1}, WarpsAcross{3}, Depth{8}, Stages{3},
            ResidentCtas{5}, TermsAtOnce{4}, KnowsOrientations{false}>>, // 1.04
        Gemm<49, 56, StagedRow<Rows{64}, Columns{64}, WarpsDown{2}, WarpsAcross{1}, Depth{8}, Stages{4},
            ResidentCtas{4}, TermsAtOnce{8}, KnowsOrientations{false}>>, // 1.04
        Gemm<97, 128, ResidentRow<Rows{128}, Columns{128}, Depth{16}, Stages{4}>>, // 1.08
        Gemm<161, 192, StagedRow<Rows{64}, Columns{64}, WarpsDown{1}, WarpsAcross{2}, Depth{16}, Stages{2},
            ResidentCtas{4}, TermsAtOnce{8}, KnowsOrientations{true}>>, // 1.07
        Gemm<193, 224, ResidentRow<Rows{128}, Columns{128}, Depth{16}, Stages{4}>>, // 1.04
        Gemm<241, 256, ResidentRow<Rows{128}, Columns{128}, Depth{16}, Stages{4}>>, // 1.03
        Gemm<289, 320, StagedRow<Rows{64}, Columns{64}, WarpsDown{1}, WarpsAcross{2}, Depth{16}, Stages{2},
            ResidentCtas{4}, TermsAtOnce{8}, KnowsOrientations{true}>>, // 1.14
        Getrf<13, 14, LuRow<UpTo{14}, Lanes{16}, ResidentWarps{32}>>, // 1.02
        Getrf<25, 28, LuRow<UpTo{28}, Lanes{32}, ResidentWarps{20}>>, // 1.13
        Getrf<29, 32, LuRow<UpTo{32}, Lanes{32}, ResidentWarps{20}>>, // 1.07
        Gesv<4, 4, LuRow<UpTo{4}, Lanes{2}, Staged{true}, ResidentWarps{28}>>, // 1.03
        Gesv<9, 10, LoopRow<UpTo{10}, Lanes{4}, ResidentWarps{16}>>, // 1.07
        Gesv<11, 12, LoopRow<UpTo{12}, Lanes{4}, ResidentWarps{16}>>, // 1.06
        Gesv<19, 20, LoopRow<UpTo{20}, Lanes{10}, ResidentWarps{16}>>, // 1.07
        Gesv<29, 32, LoopRow<UpTo{32}, Lanes{32}, ResidentWarps{20}>>, // 1.03
        Geinv<2, 2, LuRow<UpTo{2}, Lanes{1}, ResidentWarps{32}>>, // 1.05
        Geinv<4, 4, LuRow<UpTo{4}, Lanes{1}, Staged{true}, ResidentWarps{20}>>, // 1.07
        Geinv<9, 10, LoopRow<UpTo{10}, Lanes{4}, ResidentWarps{8}>>, // 1.15
        Geinv<13, 14, LoopRow<UpTo{14}, Lanes{7}, ResidentWarps{12}>>, // 1.06
        Geinv<19, 20, LoopRow<UpTo{20}, Lanes{10}, ResidentWarps{8}>>, // 1.02
        Geinv<29, 32, LoopRow<UpTo{32}, Lanes{16}, ResidentWarps{8}>>, // 1.09
        Potrf<3, 3, CholeskyRow<UpTo{3}, Lanes{1}, Warps{1}>>, // 1.03
        Potrf<5, 5, CholeskyRow<UpTo{5}, Lanes{2}, Warps{2}>>, // 1.09
        Potrf<6, 6, CholeskyRow<UpTo{6}, Lanes{1}, Warps{4}>>, // 1.03
        Potrf<7, 8, CholeskyRow<UpTo{8}, Lanes{1}, Warps{2}>>, // 1.12
        Potrf<11, 12, CholeskyRow<UpTo{12}, Lanes{6}, Warps{4}>>, // 1.17
        Potrf<15, 16, CholeskyRow<UpTo{16}, Lanes{6}, Warps{1}>>, // 1.06
        Geqrf<4, 4, QrRow<UpTo{4}, RowLanes{2}, ColumnLanes{1}, Warps{2}, ResidentWarps{40}>>, // 1.03
        Geqrf<5, 5, QrRow<UpTo{6}, RowLanes{1}, ColumnLanes{1}, Warps{1}, ResidentWarps{0}>>, // 1.03
        Geqrf<6, 6, QrRow<UpTo{6}, RowLanes{1}, ColumnLanes{1}, Warps{4}, ResidentWarps{0}>>, // 1.08
        Geqrf<7, 8, QrRow<UpTo{8}, RowLanes{1}, ColumnLanes{1}, Warps{1}, ResidentWarps{0}>>, // 1.04
        Geqrf<9, 10, QrRow<UpTo{10}, RowLanes{1}, ColumnLanes{2}, Warps{2}, ResidentWarps{0}>>, // 1.08
        Geqrf<13, 14, QrRow<UpTo{14}, RowLanes{2}, ColumnLanes{2}, Warps{2}, ResidentWarps{0}>>, // 1.13
        Gtsv<2, 16, TeamRow<Chunk{4}, Threads{1024}>>, // 1.09
        Gtsv<17, 32, TeamRow<Chunk{8}, Threads{512}>>, // 1.15
        Gtsv<385, 1024, TeamRow<Chunk{16}, Threads{128}>>, // 1.04
        Gtsv<2049, 4096, TeamRow<Chunk{32}, Threads{256}>>, // 1.23
        InterleavedGtsv<2, 8, TeamRow<Chunk{4}, Threads{1024}>>, // 1.09
        InterleavedGtsv<9, 32, TeamRow<Chunk{8}, Threads{512}>> // 1.19
        >;
};
