(** A worked instance of Theorem 2.2: two Bernoulli arms with means 0.9 and 0.1, played for 1000 rounds by
    Explore-then-Commit with m = 30. Its regret is at most 30.2, where always playing the worse arm loses 800.

    To check what is claimed, read "The bandit" and the theorems of the last section. *)

(* Definitions comes first, so that none of its many names hides one that is used here. *)
From Banditproof Require Statements.
From Banditproof Require Import Definitions.
Require Import List Lra Lia ClassicalDescription FunctionalExtensionality.
From Banditproof Require Import Language Spaces Rules Laws.
Import ListNotations.

(** * Independent draws from lists of chances *)

Definition Distribution {T} (p : list (T * real)) : Prop :=
  Forall (fun chance => 0 <= snd chance) p /\ mean p (fun _ => 1) = 1.

(** The law of f a b, where a is drawn from p and b from q, independently. *)
Definition joint {A B C} (f : A -> B -> C) (p : list (A * real)) (q : list (B * real)) : list (C * real) :=
  flat_map (fun a => map (fun b => (f (fst a) (fst b), snd a * snd b)) q) p.

(** The law of a sequence whose entry j is drawn from `law j` if 1 ≤ j ≤ n, and is `rest j` otherwise. *)
Fixpoint draws {T} (law : integer -> list (T * real)) (rest : integer -> T) (n : nat) : list ((integer -> T) * real) :=
  match n with
  | O => [(rest, 1)]
  | S before => let last := of_Z (Z.of_nat n) in
      joint (fun x earlier (j : integer) => if Req_EM_T j last then x else earlier j) (law last) (draws law rest before)
  end.

Lemma mean_same {T} (p : list (T * real)) X Y : (forall x, X x = Y x) -> mean p X = mean p Y.
Proof. intro same. f_equal. now apply functional_extensionality. Qed.

Lemma mean_scaled {T} (p : list (T * real)) c X : mean p (fun x => X x * c) = mean p X * c.
Proof. induction p as [| a p IH]; simpl; [| rewrite IH]; ring. Qed.

Lemma mean_fixed {T} (p : list (T * real)) c : Distribution p -> mean p (fun _ => c) = c.
Proof. intros [_ total]. rewrite mean_constant, total. ring. Qed.

Lemma mean_joint {A B C} (f : A -> B -> C) p q X :
  mean (joint f p q) X = mean p (fun a => mean q (fun b => X (f a b))).
Proof.
  induction p as [| a p IH]; simpl; [reflexivity |]. rewrite <- IH. generalize (joint f p q). clear IH. intro others.
  induction q as [| b q IH]; simpl; [| rewrite IH]; ring.
Qed.

Lemma joint_distribution {A B C} (f : A -> B -> C) p q : Distribution p -> Distribution q -> Distribution (joint f p q).
Proof.
  intros first second. split; [| now rewrite mean_joint, !mean_fixed].
  apply Forall_flat_map. refine (Forall_impl _ _ (proj1 first)). intros a sign.
  apply Forall_map. refine (Forall_impl _ _ (proj1 second)). intro b. now apply Rmult_le_pos.
Qed.

Lemma draws_distribution {T} law (rest : integer -> T) n :
  (forall j, Distribution (law j)) -> Distribution (draws law rest n).
Proof.
  intro laws. induction n; [| now apply joint_distribution]. split; [constructor; [| constructor] |]; simpl; lra.
Qed.

(** Each entry has the law that it was given. *)
Lemma draws_entry {T} law (rest : integer -> T) n (j : integer) X : (forall j, Distribution (law j)) ->
  mean (draws law rest n) (fun w => X (w j)) = If (1 <= j <= IZR (Z.of_nat n)) (mean (law j) X) (X (rest j)).
Proof.
  intro laws. destruct (integer_from_Z j) as [z ->]. induction n as [| n IH].
  - rewrite (proj2 (If_cases _ _ _)); simpl; lra.
  - cbn [draws]. rewrite mean_joint. cbn [value of_Z] in *. destruct Req_EM_T as [last | other].
    + apply eq_IZR in last as ->. rewrite (proj1 (If_cases _ _ _)) by (split; apply IZR_le; lia).
      apply mean_same. intro x. now apply mean_fixed, draws_distribution.
    + rewrite mean_fixed, IH by trivial. f_equal. apply same_truth. assert (z <> Z.of_nat (S n)) by congruence.
      split; intros [low high%le_IZR]; (split; [trivial | apply IZR_le; lia]).
Qed.

(** The mean passes through a product in which only factor number a is random. *)
Lemma one_random_factor {T} (p : list (T * real)) (a : real) (f : integer -> T -> real) m :
  Distribution p -> (forall j : integer, value j <> a -> forall x, f j x = mean p (f j)) ->
  mean p (fun x => fold Rmult 1 (fun j => f j x) m) = fold Rmult 1 (fun j => mean p (f j)) m.
Proof.
  intros chances fixed. induction m as [| m IH]; cbn [fold]; [now apply mean_fixed |].
  destruct (Req_dec (of_Z (Z.of_nat (S m))) a) as [<- | other].
  - assert (earlier : forall x l, (l <= m)%nat ->
      fold Rmult 1 (fun j => f j x) l = fold Rmult 1 (fun j => mean p (f j)) l).
    { induction l as [| l IHl]; intro; cbn [fold]; [trivial |].
      f_equal; [apply IHl | apply fixed; intros same%eq_IZR]; lia. }
    rewrite Rmult_comm, <- mean_scaled. apply mean_same. intro x. rewrite earlier by trivial. apply Rmult_comm.
  - rewrite <- IH, <- mean_scaled. apply mean_same. intro x. f_equal. now apply fixed.
Qed.

(** The entries are independent. *)
Lemma draws_independent {T} law (rest : integer -> T) n m f : (forall j, Distribution (law j)) ->
  mean (draws law rest n) (fun w => Product m (fun j => f j (w j))) =
  Product m (fun j => mean (draws law rest n) (fun w => f j (w j))).
Proof.
  intro laws. revert f. induction n as [| n IH]; intro f; cbn [draws].
  - simpl. rewrite Rmult_1_l, Rplus_0_r. f_equal. extensionality j. ring.
  - set (last := of_Z (Z.of_nat (S n))). rewrite mean_joint.
    rewrite (mean_same _ _ _ (fun x => IH (fun j y => f j (if Req_EM_T j last then x else y)))).
    unfold Product. rewrite (one_random_factor _ last); [| trivial |].
    + f_equal. extensionality j. now rewrite mean_joint.
    + intros j other x. destruct Req_EM_T; [contradiction | now rewrite mean_fixed].
Qed.

(* The lists below are far too long to compute, so from here on only the lemmas speak of them. *)
Local Opaque draws.

(** * The bandit *)

(** The means of arms 1 and 2. *)
Definition mu (i : integer) : real := If (i = 1 :> real) 0.9 0.1.

(** It pays 1 with chance p, and otherwise 0. *)
Definition coin (p : real) : list (real * real) := [(1, p); (0, 1 - p)].

(** Arm i's first 1000 rewards are tosses of its coin. The others, which no round reaches, are its mean. *)
Definition row (i : integer) := draws (fun _ => coin (mu i)) (fun _ => mu i) 1000.

(** The two rows are drawn independently. *)
Definition tables := draws row (fun i _ => mu i) 2.

Lemma mu_between i : 0 < mu i < 1.
Proof. unfold mu, If. destruct excluded_middle_informative; lra. Qed.

Lemma coin_distribution i : Distribution (coin (mu i)).
Proof. pose proof (mu_between i). split; [repeat apply Forall_cons; [| | constructor] |]; simpl; lra. Qed.

Lemma row_distribution i : Distribution (row i).
Proof. apply draws_distribution. intro. apply coin_distribution. Qed.

Lemma tables_distribution : Distribution tables.
Proof. apply draws_distribution, row_distribution. Qed.

(** An outcome is a whole table of rewards. There are 2^2000 with a positive chance. *)
Definition bandit : Space :=
  finite_space (fun i _ => mu i) tables (proj1 tables_distribution) (proj2 tables_distribution).

Definition rewards (i j : integer) (omega : bandit) : real := omega i j.

(** The arm whose first 30 rewards have the greater mean, or arm 2 in a tie. *)
Definition leader (omega : bandit) : integer :=
  let score i := empirical_mean bandit rewards i 30%int omega in
  if Rle_dec (score 1%int) (score 2%int) then 2%int else 1%int.

(** Arm 1 in the odd rounds and arm 2 in the even ones, up to round 60. From then on, the leader. *)
Definition policy (t : integer) (omega : bandit) : integer :=
  if Rle_dec t 60 then (if Z.odd (Int_part t) then 1%int else 2%int) else leader omega.

(** * Lemmas for this bandit *)

Ltac cases := unfold If; repeat destruct excluded_middle_informative.

Lemma two_arms (i : integer) : 1 <= i <= 2 -> i = 1%int \/ i = 2%int.
Proof.
  destruct (integer_from_Z i) as [z ->]. intros [low%le_IZR high%le_IZR].
  assert (z = 1 \/ z = 2)%Z as [-> | ->] by lia; auto.
Qed.

Lemma fold_two operation empty f :
  fold operation empty f (Z.to_nat (Int_part 2%int)) = operation (operation empty (f 1%int)) (f 2%int).
Proof. cbn [value of_Z]. now rewrite Int_part_whole. Qed.

Lemma E_tables X : E bandit X = mean tables X.
Proof. unfold bandit. generalize tables_distribution. now generalize tables. Qed.

Lemma mean_row (i : integer) X : 1 <= i <= 2 -> mean tables (fun omega => X (omega i)) = mean (row i) X.
Proof. intro arm. unfold tables. rewrite (draws_entry row _ 2 i X row_distribution). now apply If_cases. Qed.

Lemma E_cell (i j : integer) X : 1 <= i <= 2 ->
  E bandit (fun omega => X (rewards i j omega)) = If (1 <= j <= 1000) (mean (coin (mu i)) X) (X (mu i)).
Proof.
  intro arm. rewrite E_tables. etransitivity; [exact (mean_row i (fun w => X (w j)) arm) |].
  exact (draws_entry _ _ 1000 j X (fun _ => coin_distribution i)).
Qed.

Lemma exp_below x y : x - y < 1 -> exp x <= exp y / (1 - (x - y)).
Proof.
  intro small. apply (Rmult_le_reg_r (1 - (x - y))); [lra |]. unfold Rdiv. rewrite Rmult_assoc, Rinv_l by lra.
  replace (exp y) with (exp x * exp (y - x)) by (rewrite <- exp_plus; f_equal; ring).
  pose proof (exp_pos x). pose proof (exp_ineq1_le (y - x)). nra.
Qed.

(** Every coin is 1-subgaussian: bound both exponentials by exp_below, and what is left over is a sum of squares. *)
Lemma coin_subgaussian p lam : 0 < p < 1 ->
  mean (coin p) (fun x => exp ((x − p) * lam)) <= exp (lam ^ 2 * 1 ^ 2 * (1 / 2)).
Proof.
  intro between. cbn [mean coin fold_right fst snd]. set (y := lam ^ 2 * 1 ^ 2 * (1 / 2)).
  set (a := 1 - ((1 − p) * lam - y)). set (b := 1 - ((0 − p) * lam - y)).
  assert (0 < a /\ 0 < b) as [? ?].
  { pose proof (pow2_ge_0 (lam + p - 1)). pose proof (pow2_ge_0 (lam + p)). unfold a, b, y. split; nra. }
  assert (exp ((1 − p) * lam) <= exp y / a) by (apply exp_below; unfold a in *; lra).
  assert (exp ((0 − p) * lam) <= exp y / b) by (apply exp_below; unfold b in *; lra).
  enough (0 <= exp y - p * (exp y / a) - (1 - p) * (exp y / b)) by nra.
  replace (_ - _ - _) with (exp y * / a * / b * (a * b - p * b - (1 - p) * a)) by (field; lra).
  apply Rmult_le_pos; [left; auto using Rmult_lt_0_compat, Rinv_0_lt_compat, exp_pos |].
  pose proof (pow2_ge_0 lam). pose proof (pow2_ge_0 (lam * (lam + 2 * p - 1))). unfold a, b, y. lra.
Qed.

(** exp 4.8 = (exp 0.6)^8, and six terms of the series give exp 0.6 ≥ 1.822. *)
Lemma exp_digits : exp (-4.8) <= 0.00824.
Proof.
  assert (series : E1 0.6 5 <= exp 0.6).
  { apply sum_incr; [apply E1_cvg |]. intro n.
    apply Rmult_le_pos; [left; apply Rinv_0_lt_compat, INR_fact_lt_0 | apply pow_le; lra]. }
  unfold E1 in series. cbn [sum_f_R0] in series. rewrite !INR_IZR_INZ in series. simpl in series.
  assert (eighth : 1.822 ^ 8 <= exp 0.6 ^ 8) by (apply pow_incr; lra).
  assert (one : exp (-4.8) * exp 0.6 ^ 8 = 1).
  { simpl. rewrite Rmult_1_r, <- !exp_plus, <- exp_0. f_equal. lra. }
  revert eighth one. generalize (exp 0.6 ^ 8). intros. nra.
Qed.

(** * The theorems *)

(** The table is random: within the horizon, a reward of arm i is 1 with chance μ(i), and 0 with chance 1 - μ(i). *)
Theorem example_bernoulli : forall i j : integer, 1 <= i <= 2 -> 1 <= j <= 1000 ->
  E bandit (fun omega => If (rewards i j omega = 1) 1 0) = mu i /\
  E bandit (fun omega => If (rewards i j omega = 0) 1 0) = 1 - mu i.
Proof.
  intros i j arm round. pose proof (fun paid => E_cell i j (fun x => If (x = paid) 1 0) arm) as chance.
  split; rewrite chance; simpl; cases; lra.
Qed.

(** The four hypotheses of Theorem 2.2, with k = 2, best = 1, σ = 1 and m = 30. *)
Theorem example_best_arm : BestArm 2%int mu 1%int.
Proof. repeat split; intros; unfold mu; simpl; cases; lra. Qed.

Theorem example_independent : IndependentRewards bandit 2%int rewards.
Proof.
  intros m psi _. split; [| exact I].
  assert (rows : forall i : integer, 1 <= i <= 2 ->
    mean tables (fun omega => Product m (fun j => psi i j (omega i j))) =
    Product m (fun j => E bandit (fun omega => psi i j (rewards i j omega)))).
  { intros i arm. rewrite (mean_row i (fun w => Product m (fun j => psi i j (w j))) arm).
    unfold row. rewrite (draws_independent _ _ _ m (psi i) (fun _ => coin_distribution i)).
    apply f_equal. extensionality j. rewrite E_tables. symmetry. exact (mean_row i (fun w => psi i j (w j)) arm). }
  rewrite E_tables. etransitivity.
  - exact (draws_independent row _ 2 2%int (fun i w => Product m (fun j => psi i j (w j))) row_distribution).
  - unfold Product at 1 3. rewrite !fold_two. apply f_equal2; [apply f_equal |]; apply rows; simpl; lra.
Qed.

Theorem example_subgaussian : SubgaussianRewards bandit 2%int mu rewards 1.
Proof.
  intros i arm j _ lam. split; [exact I |]. rewrite (E_cell i j (fun x => exp ((x − mu i) * lam))) by exact arm. cases.
  - apply coin_subgaussian, mu_between.
  - apply exp_monotone. nra.
Qed.

Theorem example_etc : ETC bandit 2%int policy rewards 30%int.
Proof.
  assert (commits : forall (t : integer) omega, 60 < t -> policy t omega = leader omega).
  { intros t omega late. unfold policy. destruct Rle_dec; [lra | reflexivity]. }
  split; [split; [split |] |].
  - intro omega. rewrite commits by (simpl; lra). unfold leader. destruct Rle_dec; simpl; lra.
  - intros omega i arm _. rewrite commits by (simpl; lra). unfold leader.
    destruct Rle_dec, (two_arms i arm) as [-> | ->]; lra.
  - intros omega j early i arm. unfold policy. destruct Rle_dec; [| simpl in *; lra].
    destruct (integer_from_Z j) as [z ->], (two_arms i arm) as [-> | ->]; cbn [value of_Z Integer.plus Integer.mult];
      now rewrite <- mult_IZR, <- plus_IZR, Int_part_whole, Z.odd_add_mul_2.
  - intros omega t late. now rewrite !commits by (simpl in *; lra).
Qed.

(** Theorem 2.2 gives 30 * 0.8 + 940 * 0.8 * exp (-4.8), which is about 30.189. *)
Theorem example_regret : Regret bandit mu 1%int policy 1000%int <= 30.2.
Proof.
  eapply Rle_trans.
  - apply (Statements.etc_regret bandit policy rewards 1%int 2%int 30%int mu 1000%int
      example_best_arm example_independent example_subgaussian example_etc); simpl; lra.
  - assert (gaps : gap mu 1%int 1%int = 0 /\ gap mu 1%int 2%int = 0.8) by (unfold gap, mu; simpl; cases; lra).
    unfold Sum. rewrite !fold_two. destruct gaps as [-> ->]. cbn [value of_Z].
    replace (− (30 * 0.8 ^ 2 * (1 / 4))) with (-4.8) by lra. pose proof exp_digits. lra.
Qed.
