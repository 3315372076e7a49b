from tests.engine.sync.machines import ALIEN, HEAT


def test_lists_that_two_machines_rename_alike_both_survive(machine):
    laptop, desktop = machine(), machine()
    laptop.edits.add_to_list(laptop.film(HEAT), "One")
    laptop.edits.add_to_list(laptop.film(ALIEN), "Two")
    laptop.join()
    desktop.join()
    laptop.edits.edit_list(laptop.edits.find_list("One"), name="Best")
    desktop.edits.edit_list(desktop.edits.find_list("Two"), name="Best")
    for each in (laptop, desktop) * 2:
        each.sync()
    assert laptop.diary() == desktop.diary()
    assert sorted((each.name, len(each.items)) for each in laptop.profile.lists.values()) == [
        ("Best", 1),
        ("Best (2)", 1),
    ]
