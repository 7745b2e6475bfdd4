// The mass matrix of a discontinuous Galerkin space on curved elements, whose blocks all differ.
#include "checks.hpp"

static void bend(const mfem::Vector &from, mfem::Vector &to) {
    to = from;
    to(0) += mfem::real_t(0.1) * std::sin(3 * from(1)) * from(0);
    to(1) *= 1 + from(0) * from(0);
}

static void compare_on(mfem::Mesh mesh, int order) {
    mesh.SetCurvature(2);
    mesh.Transform(bend);
    mfem::L2_FECollection elements(order, mesh.Dimension(), mfem::BasisType::GaussLobatto);
    mfem::FiniteElementSpace space(&mesh, &elements);
    mfem::BilinearForm form(&space);
    form.AddDomainIntegrator(new mfem::MassIntegrator);
    form.Assemble();
    form.Finalize();

    const int size = space.GetFE(0)->GetDof();
    mfem::DenseTensor mass(size, size, space.GetNE());
    mfem::DenseMatrix block;
    for (int e = 0; e < space.GetNE(); e++) {
        form.ComputeElementMatrix(e, block);
        mass(e) = block;
    }
    const mfem::Vector x = random_vector(space.GetVSize(), 1);
    mfem::Vector product(x.Size()), expected(x.Size());
    ours.Mult(mass, x, product);
    native().Mult(mass, x, expected);
    expect_near(product, expected, 20);
    form.Mult(x, expected);
    expect_near(product, expected, 20);
    compare_solves(mass, 1, 500);
    compare_solves(mass, 5, 500);
}

TEST(dg_mass_matrices_match_the_native_back_end) {
    for (int order = 0; order <= 3; order++) {
        compare_on(mfem::Mesh::MakeCartesian2D(7, 5, mfem::Element::TRIANGLE), order);
        compare_on(mfem::Mesh::MakeCartesian3D(3, 3, 2, mfem::Element::HEXAHEDRON), order);
    }
}
