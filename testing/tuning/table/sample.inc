// A row of each kind, none of which the usual tables have. Nobody has timed them.

template <> struct Tuned<double> {
    using Table = SizeClasses<
        Gemm<6, 8, ByRowsRow<UpTo{8}, Lanes{4}, Staged{true}, Warps{2}>>,
        Gemm<9, 20, MmaRow<Rows{16}, Columns{8}, Depth{8}, Warps{2}>>,
        Gemm<21, 32, TileRow<Side{8}, Share{2}, Depth{8}>>,
        Gemm<64, 70, ResidentRow<Rows{64}, Columns{64}, Depth{16}, Stages{4}>>,
        Gemm<33, 63, StagedRow<Rows{32}, Columns{16}, WarpsDown{2}, WarpsAcross{1}, Depth{8}, Stages{2}>>,
        Getrf<2, 7, LuRow<UpTo{7}, Lanes{4}, Staged{true}>>,
        Getrf<8, 14, LoopRow<UpTo{14}, Lanes{5}>>,
        Gesv<5, 14, LoopRow<UpTo{14}, Lanes{7}, ResidentWarps{16}>>,
        Geinv<2, 6, LuRow<UpTo{6}, Lanes{3}>>,
        Potrf<3, 10, CholeskyRow<UpTo{10}, Lanes{3}, Warps{2}>>,
        Geqrf<5, 14, QrRow<UpTo{14}, RowLanes{2}, ColumnLanes{7}>>,
        Gtsv<2, 128, TeamRow<Chunk{2}, Threads{128}>>,
        InterleavedGtsv<2, 128, TeamRow<Chunk{16}, Threads{128}>>
        >;
};
