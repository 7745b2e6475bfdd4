// Projects a function on a discontinuous space. The mass matrix is then one block for each element, so
// Shoal's batched LU solves it exactly.
#include <shoal_mfem.hpp>

#include <cmath>
#include <cstdio>

int main(int argc, char **argv) {
    const mfem::Device device(argc > 1 ? argv[1] : "cpu");
    mfem::Mesh mesh = mfem::Mesh::MakeCartesian2D(16, 16, mfem::Element::TRIANGLE);
    mfem::L2_FECollection cubics(3, mesh.Dimension());
    mfem::FiniteElementSpace space(&mesh, &cubics);
    mfem::FunctionCoefficient wave(
        [](const mfem::Vector &x) { return std::sin(3 * x(0)) * std::cos(2 * x(1)); });

    const int size = space.GetFE(0)->GetDof(), elements = space.GetNE();
    mfem::DenseTensor mass(size, size, elements);
    mfem::MassIntegrator integrator;
    mfem::DenseMatrix block;
    for (int e = 0; e < elements; e++) {
        integrator.AssembleElementMatrix(*space.GetFE(e), *space.GetElementTransformation(e), block);
        mass(e) = block;
    }
    mfem::LinearForm load(&space);
    load.AddDomainIntegrator(new mfem::DomainLFIntegrator(wave));
    load.Assemble();

    // A discontinuous space numbers its unknowns element by element, as the blocks are.
    const shoal::MfemBatchedLinAlg batched;
    mfem::Array<int> pivots;
    mfem::GridFunction projection(&space);
    projection = load;
    batched.LUFactor(mass, pivots);
    batched.LUSolve(mass, pivots, projection);

    projection.HostRead();
    std::printf("%d blocks of %d rows; the L2 error is %.1e\n", elements, size,
                projection.ComputeL2Error(wave));
}
