import pytest

from genefunc.sequences.taxonomy import UnknownTaxonError, find_taxon, lineage, successor


def test_a_lineage_runs_from_the_root_to_the_taxon():
    ranks = lineage(83333)
    assert [*ranks][:3] == [1, 131567, 2]
    assert [*ranks.items()][-2:] == [(562, "species"), (83333, "strain")]
    assert lineage(0) == lineage(999_999_999) == {}


@pytest.mark.parametrize("given", [83333, "83333", "NCBITaxon:83333", " escherichia_COLI  k-12"])
def test_a_taxon_is_found_however_it_is_typed(given):
    assert find_taxon(given) == 83333


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ("Drosophila", r"7215; genus in Arthropoda.* or .*2081351; genus in Basidiomycota"),
        ("Tribolium castanem", "did you mean 'Tribolium castaneum'"),
        ("Tribollium castaneum", "did you mean 'Tribolium castaneum'"),
        ("Acropora inventa", "give the genus, 'Acropora'"),
        ("human", "Homo sapiens"),
        ("", "give a scientific name"),
        (338187, "merged"),
    ],
)
def test_a_doubtful_taxon_is_refused_with_advice(given, advice):
    with pytest.raises(UnknownTaxonError, match=advice):
        find_taxon(given)


def test_a_merged_number_is_replaced_through_the_name_of_its_species():
    assert successor("Escherichia coli (strain K12)") == 562
    assert successor("Bacillus inventus") == 0
