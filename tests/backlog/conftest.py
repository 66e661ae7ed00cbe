import pytest

INVENTORY = """\
document_id,title,year,type,pages,text_layer,tables,figures,extracted,data_sources
D1,Census 1971,1971,census,1200,no,900,4,no,census;vital statistics
D2,Labour survey,2019,survey,80,yes,40,12,yes,lfs
D3,Yearbook 1985,1985,yearbook,300,partial,250,0,no,census;lfs;trade
D4,Prices,2021,bulletin,6,yes,5,2,no,cpi;trade
D5,Crop report,1990,report,45,no,30,1,partial,crops;weather
D6,Health bulletin,2022,bulletin,12,yes,8,3,yes,hmis
D10,Speech,2001,report,3,yes,0,0,no,
"""
STATUS = """\
document_id,stage,status,updated
D2,text,done,2024-03-01
D2,layout,done,2024-03-02
D2,extract,failed,2024-03-14
D5,text,failed,2024-03-05
D6,text,done,2024-03-01
D6,layout,done,2024-03-01
D6,extract,done,2024-03-02
D6,verify,done,2024-03-20
D6,publish,done,2024-03-21
D4,text,done,2024-03-18
D4,text,failed,2024-03-04
"""


@pytest.fixture
def lists(tmp_path):
    """The paths of an inventory and of its status log."""
    paths = tmp_path / "inventory.csv", tmp_path / "status.csv"
    for path, text in zip(paths, (INVENTORY, STATUS), strict=True):
        path.write_text(text)
    return paths
